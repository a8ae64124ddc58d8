# The code looks for a runner among its arguments. It may have a command of its own that is called `test`.
id: arguments
language: python
metadata:
  finding: senses-test
  unless-named: [pytest, _pytest, unittest]
  with-test-word-in: statement
  except-words: [test, tests, --test]
rule:
  kind: identifier
  regex: ^argv$
