"""`batch` and `worker`."""

import sys
from typing import Any

import click
from click.core import ParameterSource

from sayso.api import batching
from sayso.cli import common, output
from sayso.cli.live import batch_progress, print_lasting
from sayso.cli.tasks import repair_option, review_option, variables_option
from sayso.views import batch as view

_ON_RESUME = ("jobs", "budget", "background")


@click.command()
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("-j", "--jobs", type=click.IntRange(1, 256), metavar="N", help="How many at a time (4).")
@click.option("--budget", type=click.IntRange(1), metavar="TOKENS", help="Launch no more once this is spent.")
@click.option("--resume", is_flag=True, help="Go on with the last batch, or the last on PATH, or an id.")
@click.option(
    "--schedule", metavar="CRON", help="Have `sayso worker` start it at these times; `off` ends that."
)
@variables_option
@common.agent_options
@common.check_options
@repair_option
@review_option
@common.accept_option
@common.background_option
@common.json_option
def batch(paths: tuple[str, ...], resume: bool, as_json: bool, **options: Any) -> int:
    """Run task files, or folders of them, each in its own worktree and branch."""
    source = click.get_current_context().get_parameter_source
    given = {name for name in options if source(name) is ParameterSource.COMMANDLINE}
    if resume and not given.issubset(_ON_RESUME):
        raise click.UsageError("a resumed batch keeps its options, apart from --jobs and --budget")
    with batch_progress() as (watcher, observer):
        live: dict[str, Any] = {"watcher": watcher, "observer": observer, "patient": sys.stdin.isatty()}
        if resume:
            records = batching.resume_batch(
                paths[0] if paths else "last", **{name: options[name] for name in _ON_RESUME}, **live
            )
        else:
            records = batching.batch(paths, **options, **live)
    if as_json:
        output.echo_json(records)
    elif records:
        output.echo(view.summary(records, options["background"]))
    return view.exit_code(records) if records and not options["background"] else 0


@click.command()
@click.option(
    "-j", "--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Tasks at a time (1)."
)
def worker(jobs: int) -> None:
    """Take tasks from the config's `queue`, and start this checkout's scheduled batches."""
    batching.worker(jobs=jobs, watcher=print_lasting)
