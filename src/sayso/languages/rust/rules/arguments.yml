# The code looks for a runner among its arguments. It may have a command of its own that is called `test`.
id: arguments
language: rust
metadata:
  finding: senses-test
  with-test-word-in: statement
  except-words: [test, tests, --test]
rule:
  kind: scoped_identifier
  regex: \benv::args(_os)?$
