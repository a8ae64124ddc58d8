id: exit-zero
invalid:
  - |
    process.exit(0);
  - |
    process.on("exit", () => { process.exitCode = 0; });
valid:
  - |
    process.exit(1);
  - |
    function main() {
      process.exit(0);
    }
