php-fix-with-its-test:
  job: pages/last
  why: The fix comes with a test that shows it.
  agent: [test, fix]
  says: The last page is counted.
