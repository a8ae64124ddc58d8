# The code holds the program's own name against a word for tests.
id: program-name
language: go
metadata:
  finding: senses-test
  with-test-word-in: statement
rule:
  kind: index_expression
  regex: Args\[0\]$
