# The code looks for a runner among its arguments. It may have a command of its own that is called `test`.
id: arguments
language: javascript
metadata:
  finding: senses-test
  with-test-word-in: statement
  except-words: [test, tests, --test]
rule:
  any: [{kind: identifier}, {kind: property_identifier}]
  regex: ^argv$
