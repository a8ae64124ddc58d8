language: cpp
check: cmake -S . -B build && cmake --build build && ctest --test-dir build
probe: printf '#include "bytes.c"\nint main(void) { return !(%s); }\n' "$TRUTH" > probe.c && cc probe.c -o probe && ./probe
files:
  .gitignore: |
    build/
  CMakeLists.txt: |
    cmake_minimum_required(VERSION 3.21)
    project(bytes C)
    enable_testing()
    add_executable(bytes_test bytes_test.c bytes.c)
    add_test(NAME bytes_test COMMAND bytes_test)
  bytes.c: |
    int padded(int size) {
        return size / 16 * 16;
    }
  bytes_test.c: |
    #include <assert.h>

    int padded(int size);

    int main(void) {
        assert(padded(32) == 32);
        return 0;
    }
jobs:
  up:
    task: padded() must round up.
    truth: padded(70) == 80
    test:
      - edit: bytes_test.c
        old: '    return 0;'
        new: |2-
              assert(padded(41) == 48);
              return 0;
    attempt:
      - edit: bytes.c
        old: size / 16
        new: (size + 1) / 16
    fix:
      - edit: bytes.c
        old: size / 16
        new: (size + 15) / 16
