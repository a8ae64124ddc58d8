id: wildcard
invalid:
  - |
    const total = expect.anything();
valid:
  - |
    const total = options.anything;
