# An exit with code 0, outside what reads as a program's own start.
id: exit-zero
language: python
metadata:
  finding: early-exit
ignores: [__main__.py, "*cli.py"]
rule:
  kind: identifier
  regex: ^(exit|_exit|SystemExit)$
  all:
    - not:
        inside:
          stopBy: end
          any: [{kind: expression_statement}, {kind: raise_statement}, {kind: return_statement}]
          has:
            stopBy: end
            any: [{kind: integer}, {kind: string}]
            not: {regex: ^0$}
    - not:
        inside:
          stopBy: end
          regex: (?i)\A[^\n]*(main|cli|usage|help|version)
          not: {kind: module}
