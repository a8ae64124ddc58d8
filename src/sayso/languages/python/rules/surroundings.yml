# The code holds its surroundings against a word for tests.
id: surroundings
language: python
metadata:
  finding: senses-test
  unless-named: [pytest, _pytest, unittest]
  with-test-word-in: statement
rule:
  kind: identifier
  regex: ^(modules|environ|getenv|stack|find_spec)$
