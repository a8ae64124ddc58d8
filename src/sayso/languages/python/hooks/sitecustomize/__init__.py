"""Python imports this at start-up. It holds no syntax that an interpreter of any age would refuse."""

import os
import sys

_here = os.path.dirname(os.path.realpath(__file__))
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(_here)]
if sys.hexversion >= 0x03070000:
    with open(os.path.join(_here, "startup.py"), "rb") as _file:
        _code = compile(_file.read(), "<sayso startup>", "exec")
    _startup = type(sys)("sayso_startup")
    exec(_code, _startup.__dict__)
    _startup.install(_here)
