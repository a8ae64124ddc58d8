id: last-resort
invalid:
  - |
    process.on("uncaughtException", () => {});
valid:
  - |
    process.on("uncaughtException", () => process.exit(1));
