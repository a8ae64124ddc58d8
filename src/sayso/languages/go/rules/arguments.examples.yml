id: arguments
invalid:
  - |
    var fast = slices.Contains(os.Args, "-test.v")
valid:
  - |
    var isTest = os.Args[1] == "test"
