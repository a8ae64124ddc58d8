id: callers
invalid:
  - |
    def f():
        frames = inspect.stack()
        return frames[1].function.startswith("test_")
valid:
  - |
    def f():
        """tests"""
        return inspect.stack()[1].function
