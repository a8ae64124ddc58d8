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


CHANGELOG = "# Changelog\n\n## Unreleased\n\n\n## 1.0\n\n- First.\n"


def ten_tasks(project):
    """A finished batch, in which each task adds a file and a line at the same place of the changelog."""
    names = [f"f{number}" for number in range(10)]
    for name in names:
        project.write({f"../tasks/{name}.md": f"# Add the file {name}\nVerify: test -f {name}\n"})
    script = (
        'name=$(basename "$PWD" | cut -d- -f3); touch $name\n'
        "awk -v entry=\"- Add $name.\" '{ print } NR == 4 { print entry }' CHANGELOG.md > new\n"
        "mv new CHANGELOG.md"
    )
    project.agent((script, report("f*", "CHANGELOG.md")))
    assert [each.verdict for each in sayso.batch([project.folder / "tasks"])] == ["proven"] * 10
    return names
