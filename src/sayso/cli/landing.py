"""`land` and `gc`."""

import click

from sayso.api import landing
from sayso.cli import common, output
from sayso.cli.live import progress
from sayso.flows.gc import Cleanup
from sayso.views import terminal
from sayso.views.text import one_line


@click.command()
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@click.option("--proven", is_flag=True, help="Every proven run that is not landed yet.")
@click.option("--accept", metavar="VERDICT", multiple=True, help="Land runs with this verdict too.")
@common.json_option
def land(runs: tuple[str, ...], proven: bool, accept: tuple[str, ...], as_json: bool) -> int:
    """Commit each run's change, check the merged tree, and only then move the current branch."""
    with progress() as watcher:
        records = landing.land(runs, proven=proven, accept=accept, watcher=watcher)
    output.echo_result(records, as_json, terminal.landings, "Nothing is waiting to land.")
    return int(not all(record.landed for record in records))


@click.command()
@click.option("--older-than", type=float, metavar="DAYS", help="Also remove the records of runs this old.")
@click.option("--force", is_flag=True, help="With --older-than: also those with the only copy of your data.")
@click.option("--dry-run", is_flag=True, help="Say what would go, and remove nothing.")
@common.json_option
def gc(older_than: float | None, force: bool, dry_run: bool, as_json: bool) -> None:
    """Remove worktrees and branches whose content a ref holds, and say what is kept and why."""
    output.echo_result(
        landing.gc(older_than=older_than, dry_run=dry_run, force=force), as_json, _swept, "Nothing to remove."
    )


def _swept(result: Cleanup) -> str:
    groups = {"would remove" if result.dry_run else "removed": result.removed, "kept": result.kept}
    return "\n".join(
        one_line(f"{fate} {each.kind} {each.name}: {each.reason}") for fate in groups for each in groups[fate]
    )
