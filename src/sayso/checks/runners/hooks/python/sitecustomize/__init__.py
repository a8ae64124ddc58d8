"""Python imports this at start-up. It holds no syntax that an interpreter of any age would refuse."""

import os
import sys

_home = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
sys.path[:] = [entry for entry in sys.path if entry != _home]
if sys.hexversion >= 0x03070000:
    sys.path.insert(0, _home)
    try:
        _startup = __import__("sayso_hooks.startup").startup
    finally:
        sys.path.remove(_home)
    _startup.install()
