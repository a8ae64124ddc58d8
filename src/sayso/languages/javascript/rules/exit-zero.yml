# An exit with code 0, outside what reads as a program's own start.
id: exit-zero
language: javascript
metadata:
  finding: early-exit
ignores: ["*cli.js"]
rule:
  kind: property_identifier
  regex: ^(exit|reallyExit|exitCode)$
  all:
    - not:
        inside:
          stopBy: {any: [{kind: expression_statement}, {kind: statement_block}]}
          kind: expression_statement
          has:
            stopBy: end
            any: [{kind: number}, {kind: string_fragment}]
            not: {regex: ^(0|exit)$}
    - not:
        inside:
          stopBy: end
          regex: (?i)\A[^\n]*(main|cli|usage|help|version)
          not: {kind: program}
