# The code holds its surroundings against a word for tests.
id: surroundings
language: go
metadata:
  finding: senses-test
  with-test-word-in: statement
rule:
  kind: field_identifier
  regex: ^(Getenv|Lookup)$
