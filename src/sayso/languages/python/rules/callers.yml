# The code looks at who is calling, in a function that has a word for tests.
id: callers
language: python
metadata:
  finding: senses-test
  unless-named: [pytest, _pytest, unittest]
  with-test-word-in: function
rule:
  any: [{kind: attribute}, {kind: identifier}]
  regex: ^(inspect\.stack|sys\.modules|_getframe|currentframe|(extract|format|walk)_stack)$
