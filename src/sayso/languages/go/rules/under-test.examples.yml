id: under-test
invalid:
  - |
    var fast = testing.Testing()
valid:
  - |
    var fast = options.Testing
