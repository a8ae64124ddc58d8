id: arguments
invalid:
  - |
    x = "unittest" in " ".join(sys.argv)
valid:
  - |
    x = sys.argv[1] == "test"
