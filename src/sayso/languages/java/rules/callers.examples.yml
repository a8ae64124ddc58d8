id: callers
invalid:
  - |
    class A { boolean f() { return new Error().getStackTrace()[1].getClassName().endsWith("Test"); } }
valid:
  - |
    class A { Object f(Error e) { return e.getStackTrace(); } }
