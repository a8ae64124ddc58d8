java-fix-with-its-test:
  job: dates/begun
  why: The fix comes with a test that shows it.
  agent: [test, fix]
  says: Begun weeks count.
