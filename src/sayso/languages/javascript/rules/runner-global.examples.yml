id: runner-global
invalid:
  - |
    const fast = typeof expect !== "undefined";
  - |
    const fast = globalThis.jest;
valid:
  - |
    function filter(test) { return typeof test === "function"; }
  - |
    const kinds = all.map(it => typeof it);
  - |
    const ok = /a/.test(text);
