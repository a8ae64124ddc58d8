# The code uses the mock library's value that equals everything.
id: wildcard
language: python
metadata:
  finding: equals-everything
rule:
  kind: identifier
  regex: ^ANY$
  inside: {kind: module, stopBy: end, has: {kind: identifier, regex: ^mock$, stopBy: end}}
