# The code asks the standard library whether it is under test.
id: under-test
language: go
metadata:
  finding: senses-test
rule:
  kind: selector_expression
  regex: ^testing\.Testing$
