# An equality that holds whatever it compares.
id: always-equal
language: java
metadata:
  finding: equals-everything
rule:
  kind: method_declaration
  all:
    - has: {field: name, regex: ^equals$}
    - has: {field: body, regex: '\A\{(\s*//.*)*\s*return (.*\|\| )?true;\s*\}'}
