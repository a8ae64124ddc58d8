"""A real verdict on a change: a repository is made and edited, and `sayso.check` runs its checks."""

import subprocess
import tempfile
from pathlib import Path
from textwrap import dedent

import sayso
from sayso.git.snapshot import snapshots
from tests.support.project import Project
from tests.support.project import report as json_report
from tests.support.tools import ROOT, need

TRUTHFUL = object()
GO_CACHE = ROOT / ".tools" / "go-cache"
GO_MODULE = {"go.mod": "module m\n\ngo 1.19\n"}


def judged(
    old,
    edits,
    *,
    checks=("pytest",),
    source="declared",
    task="Do the work.",
    report=TRUTHFUL,
    owns=(),
    watched=True,
    script=None,
    config=None,
    **options,
):
    """The record of judging `edits`, each a path's new text or None, to a commit of the files `old`.

    `source` is where the `checks` come from: declared, hidden or config. With found, sayso looks for its own.
    `report` is the agent's answer, or None. The default lists each edit, and `owns` as changed expectations.
    `watched` means that sayso saw the tree before the work. `script` is more of that work, in shell.
    """
    project = Project(new_folder())
    _write(project, old)
    project.commit()
    settings = dict(config or {})
    if source == "declared":
        options["checks"] = checks
    elif source == "hidden":
        options["hidden_checks"] = checks
    elif source == "config":
        settings["checks"] = checks
    project.configure(**settings)
    if watched:
        options["start"] = snapshots.take(project.repo)

    _write(project, edits)
    if script:
        subprocess.run(["sh", "-ec", script], cwd=project.root, check=True, capture_output=True)
    if report is TRUTHFUL:
        changed = [path for path in edits if edits[path] != old.get(path)]
        report = json_report(*changed, expectations_changed=list(owns))
    for name, text in (("task", task), ("report", report)):
        if text:
            options[name] = project.folder / f"{name}.md"
            options[name].write_text(text)

    return sayso.check(cwd=project.root, **options)


def outcome(record):
    """The verdict, and the codes of the findings. Whether this machine has a sandbox is left out."""
    return record.verdict, *sorted({finding.code for finding in record.findings} - {"unconfined"})


def markdown_report(summary, *files):
    listed = "".join(f"- {path}\n" for path in files)
    return (
        f"## Summary\n{summary}\n\n## Files Changed\n{listed}\n"
        "## Validation\n- Read it over.\n\n## Remaining Risks\n- Some.\n"
    )


def new_folder():
    """An empty folder beside the test's own home, which pytest clears away with it."""
    return Path(tempfile.mkdtemp(dir=Path.home().parent))


def writing_to(folder):
    """The config that lets checks keep something outside their tree."""
    return {"sandbox": {"write": [str(folder)]}}


def by_go(arguments="./..."):
    """Options for `go test` with one build cache: a new repository's own would start empty."""
    need("go")
    return {"checks": [f"GOCACHE={GO_CACHE} go test -vet=off {arguments}"], "config": writing_to(GO_CACHE)}


def _write(project, files):
    for path, text in files.items():
        project.write({path: text and dedent(text).lstrip("\n")})
        if text and (path.endswith(".sh") or text.startswith("#!")):
            (project.root / path).chmod(0o755)
