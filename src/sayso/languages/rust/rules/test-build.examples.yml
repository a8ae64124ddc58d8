id: test-build
invalid:
  - |
    fn f() -> i32 { if cfg!(test) { 1 } else { 2 } }
  - |
    #[cfg(not(test))]
    fn pick() {}
  - |
    fn pick() {}
    #[cfg(test)]
    fn pick() {}
valid:
  - |
    #[cfg(test)]
    fn sample() {}
    fn pick() {}
  - |
    #[cfg(not(test))]
    use std::fs;
