id: callers
invalid:
  - |
    def f
      caller.any? { |line| line.include?("_test.rb") }
    end
valid:
  - |
    def f
      warn caller.first
    end
