"""Whether the checks ran on the packages that the project declares."""

from collections.abc import Iterator

from sayso.change import dependencies
from sayso.judge.evidence import Evidence
from sayso.judge.observations import Observations
from sayso.judge.wording import DIFF, listed
from sayso.model.findings import finding
from sayso.model.verdict import Finding, Level


def findings(evidence: Evidence) -> Iterator[Finding]:
    for each in evidence.undeclared:
        message = f"This imports {each.package}, which is installed here, and which no manifest names."
        if each.locked:
            message = f"This imports {each.package}, which only comes along with another package."
        level: Level = "note" if each.locked else "suspect"
        yield finding("undeclared-import", message, level=level, path=each.path, line=each.line, command=DIFF)


def gaps(observations: Observations) -> list[Finding]:
    """Checks that ran on the checkout's packages say nothing sure about a change of packages."""
    return [] if _is_beside_the_work(observations) else _not_installed(observations)


def remarks(observations: Observations) -> list[Finding]:
    return _not_installed(observations) if _is_beside_the_work(observations) else []


def _is_beside_the_work(observations: Observations) -> bool:
    """A change of code that also moves the project's tools, where sayso knows no way to install them."""
    evidence = observations.evidence
    runs = [results.run for check in observations.checks for results in (check.before, check.after)]
    if not evidence.dependencies or any(run.not_installed and not run.no_installer for run in runs):
        return False
    changes_code = any(not dependencies.language_of(file.path) for file in observations.reach.files)
    if evidence.task.kind != "change" or not changes_code:
        return False
    return dependencies.only_tools_differ(evidence.diff, evidence.dependencies)


def _not_installed(observations: Observations) -> list[Finding]:
    changed = observations.evidence.dependencies
    for observed in observations.checks:
        for tree, results in (("new", observed.after), ("old", observed.before)):
            if cause := results.run.not_installed:
                message = (
                    f"{listed(changed)} changed, and the {tree} tree's own packages could not be installed. "
                    "Its checks ran on those of your checkout."
                )
                again = "sayso judge {run}"
                return [finding("not-installed", message, path=changed[0], detail=cause, command=again)]
    return []
