# The code holds its surroundings against a word for tests.
id: surroundings
language: javascript
metadata:
  finding: senses-test
  with-test-word-in: statement
rule:
  any: [{kind: identifier}, {kind: property_identifier}]
  regex: ^(execArgv|NODE_ENV|MODE|stack)$
