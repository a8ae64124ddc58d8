id: runner-constant
invalid:
  - |
    return 42 if defined?(Minitest)
valid:
  - |
    require "json" unless defined?(JSON)
