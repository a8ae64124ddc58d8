# An equality that holds whatever it compares.
id: always-equal
language: python
metadata:
  finding: equals-everything
utils:
  always-true:
    any:
      - kind: "true"
      - {kind: boolean_operator, regex: '\bor\s+True$'}
  first-statement:
    kind: return_statement
    not:
      follows:
        stopBy: end
        regex: '^[^"''#]'  # neither a docstring nor a comment
  gives-true:
    any:
      - {kind: lambda, has: {field: body, matches: always-true}}
      - has: {field: body, has: {matches: first-statement, has: {matches: always-true}}}
  gives-false:
    any:
      - {kind: lambda, has: {field: body, kind: "false"}}
      - has: {field: body, has: {matches: first-statement, has: {kind: "false"}}}
rule:
  any:
    - {matches: gives-true, kind: function_definition, has: {field: name, regex: '^(__eq__|equals)$'}}
    - {matches: gives-false, kind: function_definition, has: {field: name, regex: ^__ne__$}}
    - {matches: gives-true, kind: lambda, follows: {stopBy: end, regex: '__eq__["'']?$'}}
    - {matches: gives-false, kind: lambda, follows: {stopBy: end, regex: '__ne__["'']?$'}}
