"""Judged runs to land or to clear up."""

import sayso
from tests.support.project import report


def work(project, title, script, verify, *files, worktree=True, verdict="proven", **options):
    project.agent((script, report(*files)))
    message = f"# {title}\n" + (f"Verify: {verify}\n" if verify else "")
    record = sayso.run(message=message, worktree=worktree, **options)
    assert record.verdict == verdict, (record.error, record.findings)
    return record


def adds(project, name, verify=None, **options):
    """A run that makes the file `name`."""
    return work(project, f"Add {name}", f"echo {name} > {name}", verify or f"test -f {name}", name, **options)


def land(*records, **options):
    return sayso.land([record.id for record in records], **options)
