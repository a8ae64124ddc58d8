# The code looks at something that only a test runner sets.
id: runner-variable
language: cpp
metadata:
  finding: senses-test
rule:
  kind: string_literal
  regex: ^"(GTEST_\w+|CTEST_\w+)"$
