id: exit-zero
invalid:
  - |
    exit
  - |
    at_exit { exit!(0) }
valid:
  - |
    exit 1
  - |
    exit 0 if $0 == __FILE__
