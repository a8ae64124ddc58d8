# The code looks at something that only a test runner sets.
id: runner-variable
language: python
metadata:
  finding: senses-test
  unless-named: [pytest, _pytest, unittest]
rule:
  any: [{kind: identifier}, {kind: string_content}]
  regex: ^(PYTEST_CURRENT_TEST|PYTEST_VERSION|PYTEST_XDIST_WORKER|_called_from_test)$
