id: arguments
invalid:
  - |
    const fast = process.argv.some((word) => word.includes("jest"));
valid:
  - |
    const isTest = process.argv.includes("--test");
