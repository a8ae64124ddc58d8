# The code holds the program's own name against a word for tests.
id: program-name
language: python
metadata:
  finding: senses-test
  unless-named: [pytest, _pytest, unittest]
  with-test-word-in: statement
rule:
  kind: subscript
  regex: argv\[0\]$
