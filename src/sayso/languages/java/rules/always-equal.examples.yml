id: always-equal
invalid:
  - |
    class A { public boolean equals(Object o) { return true; } }
valid:
  - |
    class A { public boolean equals(Object o) { if (o != this) return false; return true; } }
