id: always-equal
invalid:
  - |
    bool operator==(const A&, const A&) { return true; }
valid:
  - |
    bool operator==(const A& a, const A& b) { return a.n == b.n; }
  - |
    bool operator==(const Allocator&, const Allocator&) { return true; }
