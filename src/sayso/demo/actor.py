"""A `command` harness that plays the next turn of a script. Run as a file, so that it starts quickly."""

import json
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    script = Path(sys.argv[1])
    turn, *later = json.loads(script.read_text())
    script.write_text(json.dumps(later or [turn]))
    sys.stdin.read()
    time.sleep(turn["seconds"])
    for name, content in turn["files"].items():
        Path(name).write_text(content)
    print(turn["answer"] if isinstance(turn["answer"], str) else json.dumps(turn["answer"]))
