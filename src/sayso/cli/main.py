"""The table of commands, and the one boundary that turns an error into a message and an exit code."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import click

USAGE_EXIT = 64

# name: (heading, module in sayso.cli, summary). The function is the name with `_` for `-`.
COMMANDS = {
    "run": ("Hand over work", "tasks", "Launch an agent on a task, then judge it."),
    "check": ("Hand over work", "checking", "Judge work that is already there."),
    "review": ("Hand over work", "reviewing", "Have two models review a plan, a diff or the code."),
    "delegate": ("Hand over work", "delegating", "Have a read-only agent propose a diff, and ask you."),
    "loop": ("Hand over work", "loop", "Take labelled GitHub issues to pull requests."),
    "batch": ("Hand over work", "batching", "Run many tasks, a worktree each."),
    "worker": ("Connect", "batching", "Take tasks from a shared queue, and run schedules."),
    "inbox": ("Follow it", "records", "List the open questions."),
    "reply": ("Follow it", "tasks", "Answer a question, and let the run go on."),
    "ls": ("Follow it", "records", "List runs."),
    "show": ("Follow it", "records", "Show a run's verdict and evidence."),
    "logs": ("Follow it", "records", "Print what the agent and the checks printed."),
    "diff": ("Follow it", "records", "Print a run's change."),
    "wait": ("Follow it", "records", "Wait until a run ends or asks."),
    "cancel": ("Follow it", "records", "Stop a run."),
    "challenge": ("Act on the result", "amending", "Have a second agent try to break a run's work."),
    "judge": ("Act on the result", "amending", "Judge a run's change again by today's config."),
    "verify": ("Act on the result", "checking", "Measure a run again, and compare with its record."),
    "ui": ("Follow it", "ui", "Serve a page of runs, questions and evidence."),
    "undo": ("Act on the result", "tasks", "Put back what a run changed."),
    "land": ("Act on the result", "landing", "Merge, check the merged tree, then move the branch."),
    "pr": ("Act on the result", "landing", "Push a branch, and open or update its pull request."),
    "gc": ("Act on the result", "landing", "Remove worktrees and caches that are no longer needed."),
    "mcp": ("Connect", "mcp", "Serve sayso's tools to an agent, over stdio."),
    "gate": ("Connect", "gating", "Judge an interactive agent's work whenever it stops."),
    "hook": ("Connect", "gating", "What an agent's hooks call; the payload is on stdin."),
    "host": ("Connect", "hosting", "Set Codex up to host work in a checkout."),
    "mcp-call": ("Connect", "hosting", "Have an agent call one of its own MCP tools."),
    "migrate-config": ("Set up", "hosting", "Move arguments over from a config of the-loop."),
    "init": ("Set up", "setup", "Write a commented config and an example task."),
    "doctor": ("Set up", "setup", "Check git, the agents, the sandbox and the config."),
    "trust": ("Set up", "setup", "Accept what this repository's config grants."),
    "demo": ("Set up", "setup", "Watch scripted agents be judged; no login needed."),
}
HEADINGS = ("Hand over work", "Follow it", "Act on the result", "Connect", "Set up")

# What a missing library means: the extra that brings it.
EXTRAS = {
    "dbos": "batch",
    "mcp": "mcp",
    "apprise": "notify",
    **dict.fromkeys(("jinja2", "starlette", "sse_starlette", "uvicorn"), "ui"),
}


class Commands(click.Group):
    """Loads a command's module only when it runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"sayso.cli.{COMMANDS[cmd_name][1]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would exit 1, which is a verdict
            return 141

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading in HEADINGS:
            with formatter.section(heading):
                formatter.write_dl([(name, row[2]) for name, row in COMMANDS.items() if row[0] == heading])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="sayso")
def sayso() -> None:
    """An agent's "done" is a claim. sayso measures.

    RUN is a run's id, its task's name, the start of either, or `last`.
    """


def main(arguments: Sequence[str]) -> int:
    try:
        return sayso.main(list(arguments) or ["--help"], prog_name="sayso", standalone_mode=False) or 0
    except click.ClickException as error:
        if isinstance(error, click.UsageError) and error.ctx:
            click.echo(f"{error.ctx.get_usage()}\nTry '{error.ctx.command_path} --help'.\n", err=True)
        return _refuse(error.format_message(), USAGE_EXIT, arguments)
    except click.Abort:
        return _refuse("interrupted", 130, arguments)
    except Exception as error:
        return _refuse(*_explain(error, arguments), arguments)
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try again as it ends, and exit 120
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _explain(error: Exception, arguments: Sequence[str]) -> tuple[str, int]:
    from sayso.model.errors import SaysoError, UsageError, needs_extra

    judges = arguments[0] in (
        "run",
        "check",
        "review",
        "delegate",
        "reply",
        "wait",
        "batch",
        "challenge",
        "judge",
    )
    if isinstance(error, ModuleNotFoundError) and (extra := EXTRAS.get((error.name or "").split(".")[0])):
        return needs_extra(extra), USAGE_EXIT
    if isinstance(error, UsageError):
        return str(error), USAGE_EXIT
    # For the commands that judge, 1 is a verdict.
    if isinstance(error, SaysoError):
        return str(error), (USAGE_EXIT if error.exit_code == 1 else error.exit_code) if judges else 1
    if not isinstance(error, OSError):
        sys.excepthook(type(error), error, error.__traceback__)
    return str(error) or type(error).__name__, 4 if judges else 1


def _refuse(message: str, code: int, arguments: Sequence[str]) -> int:
    import json

    from sayso.masking import mask
    from sayso.views.text import plain

    message = mask(message)
    with suppress(OSError):
        click.echo(f"sayso: {plain(message)}", err=True)
    if "--json" in arguments:
        with suppress(OSError):
            click.echo(json.dumps({"format": 1, "state": "failed", "verdict": "error", "error": message}))
    return code
