# An equality that holds whatever it compares.
id: always-equal
language: javascript
metadata:
  finding: equals-everything
utils:
  equality:
    regex: ^["']?(eq|equals|asymmetricMatch)["']?$
  always-true:
    any:
      - kind: "true"
      - {kind: binary_expression, regex: '\|\|\s*true$'}
rule:
  all:
    - any: [{kind: method_definition}, {kind: function_declaration}, {kind: function_expression}, {kind: arrow_function}]
    - any:
        - has: {field: name, matches: equality}
        - follows: {stopBy: end, any: [{matches: equality}, {has: {field: property, matches: equality}}]}
          not: {inside: {kind: arguments}}
    - has:
        field: body
        any:
          - matches: always-true
          - has:
              kind: return_statement
              nthChild: {position: 1, ofRule: {regex: '^[^/]'}}  # a comment does not count
              has: {matches: always-true}
