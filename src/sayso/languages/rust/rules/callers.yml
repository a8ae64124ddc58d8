# The code looks at who is calling, in a function that has a word for tests.
id: callers
language: rust
metadata:
  finding: senses-test
  with-test-word-in: function
rule:
  any: [{kind: scoped_identifier}, {kind: identifier}]
  regex: (thread::current|current_exe|Backtrace)$
