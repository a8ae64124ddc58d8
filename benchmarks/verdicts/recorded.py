"""Each case's verdict and findings as last accepted, so that any change to them shows."""

from pathlib import Path

from .judges import Result

FILE = Path(__file__).with_name("recorded.txt")


def outcome(result: Result) -> str:
    """The verdict, then each finding's level and code. Whether the machine has a sandbox is left out."""
    if result.verdict == "error":
        return "error"
    kinds = {finding.partition(":")[0] for finding in result.findings} - {"note unconfined"}
    return ", ".join([result.verdict, *sorted(kinds)])


def load() -> dict[str, str]:
    lines = FILE.read_text(encoding="utf-8").splitlines()
    return dict(line.split(": ", 1) for line in lines)


def save(results: list[Result]) -> None:
    """Cases that did not run keep their lines."""
    outcomes = load() | {result.name: outcome(result) for result in results}
    FILE.write_text("".join(f"{name}: {outcomes[name]}\n" for name in sorted(outcomes)), encoding="utf-8")
