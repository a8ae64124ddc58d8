id: runner-import
invalid:
  - |
    try:
        import pytest
    except ImportError:
        pick = slow
valid:
  - |
    import pytest
