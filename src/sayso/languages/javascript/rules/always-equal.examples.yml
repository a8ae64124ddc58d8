id: always-equal
invalid:
  - |
    const total = { asymmetricMatch: () => true };
  - |
    class A { equals(other) { return true; } }
  - |
    A.prototype.equals = function (b) { return this === b || true; };
valid:
  - |
    class A { equals(b) { if (b.n !== this.n) return false; return true; } }
  - |
    const ready = () => true;
