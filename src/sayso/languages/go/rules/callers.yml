# The code looks at who is calling, in a function that has a word for tests.
id: callers
language: go
metadata:
  finding: senses-test
  with-test-word-in: function
rule:
  kind: selector_expression
  regex: ^(runtime\.Caller\w*|debug\.Stack|os\.Executable)$
