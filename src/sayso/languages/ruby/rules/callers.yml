# The code looks at who is calling, in a function that has a word for tests.
id: callers
language: ruby
metadata:
  finding: senses-test
  with-test-word-in: function
rule:
  any: [{kind: identifier}, {kind: global_variable}]
  regex: ^(caller|caller_locations|\$0|\$PROGRAM_NAME)$
