# An `__eq__` that looks at neither its object nor its class.
id: equality-ignores-itself
language: python
metadata:
  finding: equals-everything
rule:
  kind: function_definition
  all:
    - has: {field: name, regex: ^__eq__$}
    - has: {field: parameters, has: {nthChild: 1, pattern: $SELF}}
    - inside: {kind: class_definition, stopBy: end, has: {field: name, pattern: $CLASS}}
    - has: {kind: return_statement, stopBy: end}
    - not:
        has:
          field: body
          has:
            stopBy: end
            any:
              - pattern: $SELF
              - pattern: $CLASS
              - regex: ^(super|NotImplemented|NotImplementedError|False)$
