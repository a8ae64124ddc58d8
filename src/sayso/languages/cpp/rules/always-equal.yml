# An equality that holds whatever it compares.
id: always-equal
language: cpp
metadata:
  finding: equals-everything
rule:
  kind: function_definition
  all:
    - has: {field: declarator, regex: 'operator\s*=='}
    - has: {field: body, regex: '\A\{(\s*(//|\(void\)).*)*\s*return (.*\|\| )?true;\s*\}'}
    - not: {regex: '(?i)alloc'}  # stateless allocators must all be equal
