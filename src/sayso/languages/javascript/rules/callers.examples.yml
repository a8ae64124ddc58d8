id: callers
invalid:
  - |
    function f() {
      const from = require.main.filename;
      return from.endsWith("test.js");
    }
valid:
  - |
    if (require.main === module) main();
