"""`run`, `reply` and `undo`."""

from typing import Any

import click

from sayso.cli import common, output
from sayso.model.errors import UsageError
from sayso.views import terminal


class Run(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A script that polls the status file must hear of a bad flag too."""
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            flag = getattr(error, "option_name", None)
            at = next((i for i, word in enumerate(given) if flag and word.startswith(flag)), len(given))
            # A bad flag's value, if any, cannot be told from a path, so all must stand on one side of it.
            for side in (given[:at], given[at + 1 :], given[at + 2 :]):
                lenient = self.make_context("run", side, resilient_parsing=True).params
                if len(paths := lenient.get("paths") or ()) == 3 - (lenient.get("message") is not None):
                    _explain(error.format_message(), paths)
                    break
            raise


def _explain(cause: str, paths: tuple[str, ...]) -> None:
    from sayso.flows.shared.outputs import explain_refusal, output_paths

    explain_refusal(cause, output_paths(None, *(None, *paths)[-3:]))


def _variables(_ctx: click.Context, _param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if bad := next((pair for pair in pairs if "=" not in pair), None):
        raise click.BadParameter(f"`{bad}` is not NAME=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


variables_option = click.option(
    "--var",
    "variables",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_variables,
    help="Fill {{NAME}} in the task.",
)
repair_option = click.option(
    "--repair", type=click.IntRange(0), default=0, metavar="N", help="Hand findings back up to N times (0)."
)
review_option = click.option("--review", is_flag=True, help="Have two models review the diff afterwards.")


@click.command(cls=Run)
@click.argument("paths", nargs=-1, metavar="TASK [HANDOFF STATUS]")
@click.option("-m", "--message", metavar="TEXT", help="The task itself, instead of a file.")
@variables_option
@common.agent_options
@click.option("--profile", metavar="NAME", help="A Codex profile.")
@common.check_options
@common.worktree_option
@repair_option
@review_option
@click.option("--continue", "continue_run", metavar="RUN", help="Go on in that run's thread.")
@click.option("--retry", metavar="RUN", help="Shelve a failed run's changes and start it again.")
@common.accept_option
@common.background_option
@common.json_option
def run(paths: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Launch an agent on a task, then judge what it did.

    HANDOFF and STATUS are files for sayso to write, besides those in the run's folder.
    """
    from sayso.api.tasks import run as run_task

    task_elsewhere = options["message"] is not None or options["retry"] or options["continue_run"]
    given = (None, *paths) if task_elsewhere and len(paths) in (0, 2) else paths
    if len(given) not in (0, 1, 3):
        raise UsageError("give TASK, or TASK HANDOFF STATUS; `sayso batch` takes many tasks")
    return common.conclude(
        run_task, as_json, **dict(zip(("task", "handoff", "status"), given, strict=False)), **options
    )


@click.command()
@click.argument("run")
@click.argument("text", default="")
@click.option("--choose", metavar="OPTION", help="One of the question's options, or abort.")
@common.background_option
@common.json_option
def reply(as_json: bool, **options: Any) -> int:
    """Answer a question. The run goes on until it ends or asks again."""
    from sayso.api.replying import reply as answer

    return common.conclude(answer, as_json, **options)


@click.command()
@click.argument("run")
@click.option("--all", "everything", is_flag=True, help="Also take files that may be your own saves.")
@common.json_option
def undo(run: str, everything: bool, as_json: bool) -> None:
    """Put back exactly the paths that a run changed. The undo can itself be undone."""
    from sayso.api.undoing import undo as take_back

    output.echo_result(take_back(run, everything=everything), as_json, terminal.undone)
