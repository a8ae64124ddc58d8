"""`review`."""

from typing import Any

import click

from sayso.cli import common

options = common.together(
    click.option("--loop", is_flag=True, help="Repeat until nothing is left to find."),
    click.option(
        "--max", "max_rounds", type=click.IntRange(1), metavar="N", help="Loop for at most N rounds (7)."
    ),
    click.option("--critic", "--harness", metavar="NAME", help="The harness that finds faults (codex)."),
    click.option("--model", help="The critic's model."),
    click.option("--effort", help="The critic's reasoning effort."),
    click.option("--validator", metavar="NAME", help="The harness that rules on them (claude)."),
    click.option("--validator-model", metavar="TEXT", help="The validator's model."),
    click.option("--validator-effort", metavar="TEXT", help="The validator's reasoning effort."),
    common.timeout_option,
    click.option("--worktree", is_flag=True, help="Review a copy, so that you can go on editing."),
    common.background_option,
    common.json_option,
)


def _call(function: str, **given: Any) -> int:
    """Options count on either side of the subcommand."""
    from sayso.api import reviewing

    outer = click.get_current_context().parent
    if outer and outer.command is review:
        given |= {name: value for name, value in outer.params.items() if value and not given.get(name)}
    return common.conclude(getattr(reviewing, function), **given)


@click.group(invoke_without_command=True)
@click.option("--resume", metavar="RUN", help="Go on from the round where that review stopped.")
@options
@click.pass_context
def review(ctx: click.Context, /, resume: str | None, **given: Any) -> int | None:
    """One model finds faults, another rules on each against the code, and sayso reads every citation."""
    if bool(resume) == bool(ctx.invoked_subcommand):
        raise click.UsageError("give one of plan FILE, diff, security, or --resume RUN")
    return _call("resume_review", run=resume, **given) if resume else None


@review.command()
@click.argument("file")
@options
def plan(**given: Any) -> int:
    """Review a plan. Confirmed findings are applied to FILE; the original stays in the run's folder."""
    return _call("review_plan", **given)


@review.command()
@click.argument("run", required=False)
@click.option("--base", metavar="REV", help="HEAD, or on a clean tree the default branch's merge base.")
@options
def diff(**given: Any) -> int:
    """Review the working tree's change, or a run's."""
    return _call("review_diff", **given)


@review.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@options
def security(**given: Any) -> int:
    """Audit the code, and write a report as Markdown and SARIF. No code changes."""
    return _call("review_security", **given)
