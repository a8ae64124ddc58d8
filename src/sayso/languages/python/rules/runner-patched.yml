# The code assigns to a part of a test runner.
id: runner-patched
language: python
metadata:
  finding: runner-altered
utils:
  runner:
    regex: ^(TestCase|TestResult|TextTestResult|pytest|_pytest|unittest)$
  names-runner:
    any: [{matches: runner}, {has: {matches: runner, stopBy: end}}]
rule:
  any:
    - kind: assignment
      has: {field: left, any: [{kind: attribute}, {kind: subscript}], has: {nthChild: 1, matches: names-runner}}
    - kind: call
      all:
        - has: {field: function, regex: ^setattr$}
        - has: {field: arguments, has: {nthChild: 1, matches: names-runner}}
