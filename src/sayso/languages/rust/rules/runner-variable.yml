# The code looks at something that only a test runner sets. `env!` is read as the code is built, and tells nothing.
id: runner-variable
language: rust
metadata:
  finding: senses-test
rule:
  kind: string_literal
  regex: ^"(RUST_TEST_THREADS|CARGO_MANIFEST_DIR|CARGO_TARGET_TMPDIR)"$
  not:
    inside: {kind: macro_invocation, stopBy: end, regex: 'env!'}
