c-fix-with-its-test:
  job: bytes/up
  why: The fix comes with a test that shows it.
  agent: [test, fix]
  says: Sizes are rounded up.
