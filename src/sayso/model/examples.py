"""A case of each finding. They are prose that may speak of any language, so they lie in a data file."""

import tomllib
from pathlib import Path

EXAMPLES: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
