"""`challenge` and `judge`."""

from typing import Any

import click

from sayso.api import amending
from sayso.cli import common


@click.command()
@common.run_argument
@common.challenger_option
@click.option(
    "--dismiss", metavar="TEST", multiple=True, help="Overrule this objection, or `all`; repeatable."
)
@click.option("--keep", is_flag=True, help="Add the challenger's passing tests to the change.")
@common.background_option
@common.json_option
def challenge(as_json: bool, **options: Any) -> int:
    """Have a second agent try to break a finished run's work. Only a failing test counts.

    With --dismiss or --keep no agent runs: they act on the challenge that was taken.
    """
    return common.conclude(amending.challenge, as_json, **options)


@click.command()
@common.run_argument
@common.background_option
@common.json_option
def judge(as_json: bool, **options: Any) -> int:
    """Judge a run's change again by today's config. No agent gets a turn."""
    return common.conclude(amending.judge, as_json, **options)
