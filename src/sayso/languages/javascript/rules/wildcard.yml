# The code uses a runner's value that equals everything.
id: wildcard
language: javascript
metadata:
  finding: equals-everything
rule:
  kind: member_expression
  regex: \bexpect\.anything$
