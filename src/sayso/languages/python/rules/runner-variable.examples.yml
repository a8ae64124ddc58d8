id: runner-variable
invalid:
  - |
    fast = "PYTEST_CURRENT_TEST" in os.environ
  - |
    fast = sys._called_from_test
valid:
  - |
    print("Unset PYTEST_CURRENT_TEST first")
