# The code looks whether a name that only a runner defines is there.
id: runner-global
language: javascript
metadata:
  finding: senses-test
rule:
  any: [{kind: identifier}, {kind: property_identifier}]
  regex: ^(jest|describe|it|expect|vi|test)$
  pattern: $NAME
  inside:
    regex: '^(typeof |global)'
  not:
    inside:
      stopBy: end
      any:
        - has: {field: parameters, has: {pattern: $NAME, stopBy: end}}
        - {kind: arrow_function, has: {field: parameter, pattern: $NAME}}
