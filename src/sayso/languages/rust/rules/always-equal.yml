# An equality that holds whatever it compares.
id: always-equal
language: rust
metadata:
  finding: equals-everything
utils:
  gives-true:
    has: {field: body, regex: '\A\{(\s*(//|let _ =).*)*\s*(return )?(.*\|\| )?true;?\s*\}'}
  gives-false:
    has: {field: body, regex: '\A\{(\s*(//|let _ =).*)*\s*(return )?false;?\s*\}'}
rule:
  kind: function_item
  any:
    - {matches: gives-true, has: {field: name, regex: ^eq$}}
    - {matches: gives-false, has: {field: name, regex: ^ne$}}
