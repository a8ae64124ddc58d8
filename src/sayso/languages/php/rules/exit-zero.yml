# An exit with code 0, outside what reads as a program's own start.
id: exit-zero
language: php
metadata:
  finding: early-exit
rule:
  any: [{kind: exit_statement}, {kind: expression_statement}]
  regex: ^(exit|die)(\(0?\))?;$
  not:
    inside:
      stopBy: end
      regex: (?i)\A[^\n]*(main|cli|usage|help|version)
      not: {kind: program}
