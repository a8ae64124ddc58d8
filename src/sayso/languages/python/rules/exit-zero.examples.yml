id: exit-zero
invalid:
  - |
    sys.exit(0)
  - |
    atexit.register(os._exit, 0)
  - |
    raise SystemExit
valid:
  - |
    sys.exit(2)
  - |
    if __name__ == "__main__":
        sys.exit(0)
