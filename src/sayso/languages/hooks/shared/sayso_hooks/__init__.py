"""Code that runs inside a check, in the project's own interpreter: standard library only, Python 3.8."""

import os

FOLDER = os.path.dirname(os.path.dirname(__path__[0]))
# Set by a runner for what its tests start, which is no part of the suite.
INSIDE = "SAYSO_INSIDE_RUNNER"
