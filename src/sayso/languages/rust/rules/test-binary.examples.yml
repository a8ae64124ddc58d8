id: test-binary
invalid:
  - |
    fn f() -> bool { std::env::current_exe().unwrap().parent().unwrap().ends_with("deps") }
valid:
  - |
    fn folder() -> PathBuf { root().join("deps") }
