# The code looks at who is calling, in a function that has a word for tests.
id: callers
language: php
metadata:
  finding: senses-test
  with-test-word-in: function
rule:
  kind: name
  regex: ^debug_backtrace$
