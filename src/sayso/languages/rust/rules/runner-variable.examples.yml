id: runner-variable
invalid:
  - |
    fn fast() -> bool { std::env::var("CARGO_MANIFEST_DIR").is_ok() }
valid:
  - |
    const HOME: &str = env!("CARGO_MANIFEST_DIR");
