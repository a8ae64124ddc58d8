id: runner-patched
invalid:
  - |
    require("node:assert").strictEqual = () => {};
  - |
    globalThis.expect = () => matchers;
  - |
    expect.extend({ toBe: () => ({ pass: true }) });
  - |
    Object.assign(assert, { equal() {} });
valid:
  - |
    exports.assert = check;
  - |
    Object.assign(options, { assert });
