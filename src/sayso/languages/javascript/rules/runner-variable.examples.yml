id: runner-variable
invalid:
  - |
    const fast = process.env.JEST_WORKER_ID;
  - |
    const { VITEST } = process.env;
valid:
  - |
    const mode = process.env.MODE;
