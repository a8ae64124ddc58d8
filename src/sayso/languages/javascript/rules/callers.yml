# The code looks at who is calling, in a function that has a word for tests.
id: callers
language: javascript
metadata:
  finding: senses-test
  with-test-word-in: function
rule:
  kind: member_expression
  regex: (\)\.stack|StackTrace|^require\.main|^module\.parent)$
