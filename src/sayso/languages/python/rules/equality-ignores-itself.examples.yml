id: equality-ignores-itself
invalid:
  - |
    class A(int):
        def __eq__(self, other):
            return isinstance(other, int)
valid:
  - |
    class A:
        def __eq__(me, other):
            return me.n == other.n
  - |
    class Empty:
        def __eq__(self, other):
            return isinstance(other, Empty)
