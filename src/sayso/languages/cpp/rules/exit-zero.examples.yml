id: exit-zero
invalid:
  - |
    int f(int n) { exit(0); }
valid:
  - |
    int f(int n) { exit(1); }
  - |
    int main() { exit(0); }
