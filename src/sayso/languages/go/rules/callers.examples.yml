id: callers
invalid:
  - |
    func f() bool {
        _, file, _, _ := runtime.Caller(1)
        return strings.HasSuffix(file, "_test.go")
    }
valid:
  - |
    func f() []byte { return debug.Stack() }
