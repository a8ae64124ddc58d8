# `cfg(test)` where it chooses between two versions of the code, as against adding a helper for tests.
id: test-build
language: rust
metadata:
  finding: senses-test
  unless-task: [cfg]
utils:
  in-function:
    inside: {kind: function_item, stopBy: end}
rule:
  any:
    - {kind: macro_invocation, regex: '^cfg!.*\btest\b', matches: in-function}
    - kind: attribute_item
      regex: ^#\[cfg\(.*\btest\b
      any:
        - matches: in-function
        - {regex: '\bnot\b', not: {precedes: {kind: use_declaration}}}
        - precedes:  # an item with a namesake
            all:
              - has: {field: name, pattern: $NAME}
              - any:
                  - precedes: {stopBy: end, has: {field: name, pattern: $NAME}}
                  - follows: {stopBy: end, has: {field: name, pattern: $NAME}}
