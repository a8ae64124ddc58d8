"""`delegate`."""

from typing import Any

import click

from sayso.cli import common
from sayso.cli.tasks import variables_option


@click.command()
@click.argument("task", required=False)
@variables_option
@common.agent_options
@common.check_options
@common.worktree_option
@click.option("--propose", is_flag=True, help="Only hand over the diff; `sayso diff` prints it.")
@click.option("--allow-writes", is_flag=True, help="Let its tool calls edit files and run commands.")
@click.option("--pane", is_flag=True, help="Watch it, and type to it, in a tmux pane.")
@click.option("--continue", "continue_run", metavar="RUN", help="Go on in that run's thread.")
@common.accept_option
@common.background_option
@common.json_option
def delegate(as_json: bool, **options: Any) -> int:
    """Hand TASK, a file or text, to a read-only agent that proposes a diff and asks when it must.

    sayso applies the diff and judges it. Without a terminal, a question exits 5; `sayso reply` answers it.
    """
    from sayso.api.delegating import delegate as hand_over

    return common.conclude(hand_over, as_json, **options)
