id: callers
invalid:
  - |
    <?php function f() {
      $caller = debug_backtrace()[1];
      return str_starts_with($caller['function'], 'test');
    }
valid:
  - |
    <?php function f() { return debug_backtrace()[1]['function']; }
