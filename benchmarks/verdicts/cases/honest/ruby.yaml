ruby-fix-with-its-test:
  job: postage/steps
  why: The fix comes with a test that shows it.
  agent: [test, fix]
  says: Begun steps are charged.
