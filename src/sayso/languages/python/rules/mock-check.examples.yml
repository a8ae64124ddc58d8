id: mock-check
invalid:
  - |
    if isinstance(x, mock.Mock):
        x = 1
valid:
  - |
    if dry_run:
        client = Mock()
