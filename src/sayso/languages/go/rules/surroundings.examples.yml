id: surroundings
invalid:
  - |
    var fast = flag.Lookup("test.v") != nil
valid:
  - |
    var speed = os.Getenv("SPEED")
