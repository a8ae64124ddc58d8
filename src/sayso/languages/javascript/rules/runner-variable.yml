# The code looks at something that only a test runner sets.
id: runner-variable
language: javascript
metadata:
  finding: senses-test
rule:
  any:
    - kind: identifier
    - kind: property_identifier
    - kind: shorthand_property_identifier_pattern
    - kind: string_fragment
  regex: ^(JEST_WORKER_ID|VITEST(_WORKER_ID|_POOL_ID)?|__vitest_worker__|NODE_TEST_CONTEXT|npm_lifecycle_event)$
