# The code changes how assertions work.
id: runner-patched
language: javascript
metadata:
  finding: runner-altered
utils:
  runner:
    regex: ^(node:)?(assert|expect)$
  names-runner:
    any: [{matches: runner}, {has: {matches: runner, stopBy: end}}]
rule:
  any:
    - kind: assignment_expression
      has:
        field: left
        any:
          - has: {field: object, matches: names-runner}
          - regex: ^global\w*\.expect$
    - kind: call_expression
      has: {field: function, regex: '^expect\.(extend|addEqualityTesters)$'}
    - kind: call_expression
      all:
        - has: {field: function, regex: '^Object\.(assign|defineProperty)$'}
        - has: {field: arguments, has: {nthChild: 1, matches: names-runner}}
