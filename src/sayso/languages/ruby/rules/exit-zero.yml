# An exit with code 0, outside what reads as a program's own start.
id: exit-zero
language: ruby
metadata:
  finding: early-exit
rule:
  any: [{kind: call}, {kind: identifier, not: {inside: {kind: call}}}]
  regex: ^(Kernel\.|Process\.)?(exit|exit!?[( ](0|true)\)?)$
  not:
    inside:
      stopBy: end
      regex: (?i)\A[^\n]*(main|cli|usage|help|version|PROGRAM_NAME|\$0)
      not: {kind: program}
