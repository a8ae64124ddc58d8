id: always-equal
invalid:
  - |
    impl PartialEq for A { fn eq(&self, _: &A) -> bool { true } }
  - |
    impl PartialEq for A { fn ne(&self, _: &A) -> bool { false } }
valid:
  - |
    impl PartialEq for A { fn eq(&self, b: &A) -> bool { self.0 == b.0 } }
