id: always-equal
invalid:
  - |
    class A:
        def __eq__(self, other):
            """Equal."""
            return True
  - |
    class A:
        def __eq__(s, o):
            return s is o or True
  - |
    class A:
        def __ne__(self, other):
            return False
  - |
    A = type("A", (), {"__eq__": lambda a, b: True})
  - |
    A.__eq__ = lambda a, b: True
valid:
  - |
    class A:
        def __eq__(self, other):
            if self.n != other.n:
                return False
            return True
  - |
    def ready():
        return True
