# An equality that holds whatever it compares.
id: always-equal
language: go
metadata:
  finding: equals-everything
rule:
  any: [{kind: method_declaration}, {kind: function_declaration}]
  all:
    - has: {field: name, regex: '^(Equal|Equals|Is)$'}
    - has:
        field: body
        regex: \A\{(\s*(//|_ =|_, _).*)*\s*return (.*\|\| )?true\s*\}
