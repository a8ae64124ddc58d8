# An exit with code 0, outside what reads as a program's own start.
id: exit-zero
language: cpp
metadata:
  finding: early-exit
rule:
  kind: call_expression
  regex: ^(std::)?(exit|_exit|_Exit|quick_exit)\((0|EXIT_SUCCESS)\)$
  not:
    inside:
      stopBy: end
      regex: (?i)\A[^\n]*(main|cli|usage|help|version)
      not: {kind: translation_unit}
