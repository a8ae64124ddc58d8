id: always-equal
invalid:
  - |
    class A
      def ==(other)
        true
      end
    end
  - |
    def eql?(other) = true
valid:
  - |
    class A
      def ==(other)
        return false unless n == other.n
        true
      end
    end
