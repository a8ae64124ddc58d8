# The code looks whether its program lies in `deps`, where Cargo puts only tests.
id: test-binary
language: rust
metadata:
  finding: senses-test
rule:
  kind: string_literal
  regex: ^"\S*\bdeps\b\S*"$
  inside: {kind: function_item, stopBy: end, regex: 'current_exe|env::args'}
