# The code looks at who is calling, in a function that has a word for tests.
id: callers
language: java
metadata:
  finding: senses-test
  with-test-word-in: function
rule:
  kind: identifier
  regex: ^(getStackTrace|StackWalker)$
