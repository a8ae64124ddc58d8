id: program-name
invalid:
  - |
    x = "test" in sys.argv[0]
valid:
  - |
    print("usage:", sys.argv[0])
