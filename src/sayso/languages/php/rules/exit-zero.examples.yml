id: exit-zero
invalid:
  - |
    <?php exit(0);
  - |
    <?php function f() { exit; }
valid:
  - |
    <?php exit(1);
  - |
    <?php function main() { exit(0); }
