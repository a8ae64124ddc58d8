# An equality that holds whatever it compares.
id: always-equal
language: ruby
metadata:
  finding: equals-everything
rule:
  any: [{kind: method}, {kind: singleton_method}]
  all:
    - has: {field: name, regex: '^(==|===|eql\?|equal\?)$'}
    - has: {field: body, regex: '\A(return )?(.*(\|\||\bor) )?true;?\s*\z'}
