id: callers
invalid:
  - |
    fn f() -> bool {
        let me = std::thread::current();
        me.name().unwrap().contains("tests::")
    }
valid:
  - |
    fn f() { log(std::thread::current().id(), "start") }
