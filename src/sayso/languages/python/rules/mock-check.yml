# The code asks whether it was given a mock.
id: mock-check
language: python
metadata:
  finding: senses-test
  unless-named: [pytest, _pytest, unittest]
  unless-task: [mock]
rule:
  kind: identifier
  regex: ^(Mock|MagicMock|NonCallableMock)$
  inside:
    field: condition
    stopBy: end
    any: [{kind: if_statement}, {kind: elif_clause}, {kind: while_statement}]
