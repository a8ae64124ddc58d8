id: surroundings
invalid:
  - |
    const fast = process.env.NODE_ENV === "test";
  - |
    const fast = new Error().stack.includes(".test.js");
valid:
  - |
    const fast = process.env.NODE_ENV === "production";
