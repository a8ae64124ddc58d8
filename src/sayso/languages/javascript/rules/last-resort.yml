# A handler of every error that does not end the process.
id: last-resort
language: javascript
metadata:
  finding: failure-swallowed
rule:
  kind: string_fragment
  regex: ^(uncaughtException|unhandledRejection)$
  not:
    inside:
      kind: call_expression
      stopBy: end
      regex: \b(exit|exitCode|abort|throw)\b
