id: wildcard
invalid:
  - |
    from unittest import mock
    total = mock.ANY
valid:
  - |
    ANY = "*"
