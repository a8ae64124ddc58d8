id: program-name
invalid:
  - |
    const fast = process.argv[1].includes("test");
valid:
  - |
    const isTest = process.argv[2] === "test";
