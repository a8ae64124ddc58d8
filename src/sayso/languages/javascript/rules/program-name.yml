# The code holds the program's own name against a word for tests.
id: program-name
language: javascript
metadata:
  finding: senses-test
  with-test-word-in: statement
rule:
  kind: subscript_expression
  regex: argv\[[01]\]$
