id: surroundings
invalid:
  - |
    if "pytest" in sys.modules:
        x = 1
  - |
    x = os.getenv("APP_ENV") == "test"
  - |
    x = find_spec("pytest")
valid:
  - |
    x = os.environ.get("SPEED")
  - |
    if os.getenv("FAST"):
        folder = "tests"
