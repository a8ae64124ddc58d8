id: arguments
invalid:
  - |
    fn f() -> bool { std::env::args().any(|word| word == "--test-threads") }
valid:
  - |
    fn f() -> bool { std::env::args().any(|word| word == "test") }
