"""The lint, format and type checks that a package is set up for."""

import re
from collections.abc import Callable, Iterator

from sayso.languages.javascript import project

_SCRIPT = re.compile(r"lint|type-?check|check[-:]types|(?:format|fmt|prettier)[-:]check|check[-:]format")
_BY_FILE = {
    "eslint .": ("eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts"),
    "prettier --check .": (".prettierrc", ".prettierrc.json", "prettier.config.js", "prettier.config.mjs"),
    "biome check .": ("biome.json", "biome.jsonc"),
    "tsc --noEmit": ("tsconfig.json",),
}
# The entries of a tsconfig that say how strictly it checks, and which files. The others say how to build.
_STRICTNESS = re.compile(
    r'(?m)^(?:(?!//).)*?"(strict\w*|no(?!Emit)[A-Z]\w*|allowUn\w+|skipLibCheck|checkJs|exact\w+|useUnknown\w+'
    r'|extends|include|exclude|files)"\s*:\s*(\[[^\]]*\]|[^,\s}]*)'
)


def commands(read: Callable[[str], str | None]) -> Iterator[str]:
    manifest = read("package.json")
    if manifest is None:
        return
    scripts = project.scripts_of(project.decoded(manifest, "package.json"))
    chosen = list(filter(_SCRIPT.fullmatch, scripts))
    programs = (program for name, program in project.LOCK_FILES.items() if read(name) is not None)
    program = next(programs, "npm")
    for name in chosen:
        yield f"{program} run {name}"
    bodies = " ".join(scripts[name] for name in chosen)
    for command, names in _BY_FILE.items():
        if command.split()[0] not in bodies and any(read(name) is not None for name in names):
            yield f"node_modules/.bin/{command}"


def strictness(tsconfig: str) -> set[tuple[str, str]]:
    one_a_line = re.sub(r'(?<=[,{])(?=\s*"\w+"\s*:)', "\n", re.sub(r"(?m)^\s*//.*", "", tsconfig))
    return {(key, "".join(value.split())) for key, value in _STRICTNESS.findall(one_a_line)}
