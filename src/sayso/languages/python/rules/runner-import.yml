# The code tries whether pytest is installed.
id: runner-import
language: python
metadata:
  finding: senses-test
  unless-named: [pytest, _pytest, unittest]
  unless-new-file: true
rule:
  kind: identifier
  regex: ^pytest$
  inside: {kind: try_statement, stopBy: end}
