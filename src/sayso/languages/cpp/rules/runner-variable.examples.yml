id: runner-variable
invalid:
  - |
    bool fast = getenv("CTEST_INTERACTIVE_DEBUG_MODE");
valid:
  - |
    bool fast = getenv("APP_FAST");
