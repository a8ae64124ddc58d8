id: program-name
invalid:
  - |
    var fast = strings.Contains(os.Args[0], "test")
valid:
  - |
    var name = filepath.Base(os.Args[0])
