"""`wrap.py WRAPPER PROGRAM ARGUMENT...` runs a program under its runner's wrapper."""

import importlib
import os
import signal
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(__file__))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    hook, *argv = sys.argv[1:]
    code = importlib.import_module(f"sayso_hooks.{hook}").main(argv)
    if code is None:  # it runs no tests
        os.execv(argv[0], argv)
    sys.exit(code if code >= 0 else 128 - code)
