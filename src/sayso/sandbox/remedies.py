"""What gives this machine a working sandbox."""

import os
import shutil
import sys
from pathlib import Path

_CONTAINER_MARKS = ("/.dockerenv", "/run/.containerenv")
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")

INSTALL = "Install bubblewrap and socat: `sudo apt-get install bubblewrap socat`"
APPARMOR = (
    "AppArmor keeps bubblewrap from making namespaces. Allow it: "
    "`echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' "
    "| sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`"
)
CONTAINER = (
    "Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
    "--security-opt systempaths=unconfined`"
)
NAMESPACES = "Allow user namespaces: `sudo sysctl user.max_user_namespaces=15000`"
NESTED = "Seatbelt cannot start inside another sandbox, so run sayso from a terminal of your own"
UNCONFINED = "To run checks with no sandbox, set `sandbox: {unconfined: true}` in your config"


def remedy() -> str:
    """For any program's sandbox that does not start: on Linux they all use bubblewrap."""
    if sys.platform == "darwin":
        return NESTED
    if not shutil.which("bwrap"):
        return INSTALL
    if any(map(os.path.exists, _CONTAINER_MARKS)):
        return CONTAINER
    if _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1":
        return APPARMOR
    return NAMESPACES
