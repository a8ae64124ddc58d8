"""Write the reference pages from the code: `make docs`. A test keeps them current."""

import json
from collections.abc import Iterator
from pathlib import Path

import click
import msgspec
from msgspec import inspect

from sayso.api.explaining import explanations
from sayso.cli.main import sayso
from sayso.model.config import Config
from sayso.parsing import tool_calls

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Written by `make docs`; edit the code instead. -->"
LEVELS = {
    "refuted": 'Refuted: a measurement contradicts "done"',
    "suspect": "Suspect: look before you accept it",
    "note": "Notes: they accuse nobody",
}


def commands(command: click.Command, name: str, parent: click.Context | None = None) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=110, **command.context_settings)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            if (found := command.get_command(context, inner)) and not found.hidden:
                yield from commands(found, inner, context)


def settings(section: inspect.StructType, prefix: str = "") -> Iterator[str]:
    for field in section.fields:
        kind, key = field.type, prefix + field.encode_name
        if isinstance(kind, inspect.Metadata):
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            shown = "required" if field.required else f"`{json.dumps(default)}`"
            yield f"| `{key}` | {shown} | {(kind.extra_json_schema or {})['description']} |"
            kind, key = getattr(kind.type, "item_type", kind.type), f"{key}[]"
        if isinstance(kind, inspect.StructType):
            yield from settings(kind, f"{key}.")


def findings() -> Iterator[str]:
    yield "A finding is one thing that sayso saw. A run's worst finding decides its [verdict](verdicts.md)."
    yield "```sh\nsayso explain test-bent\n```"
    for level, heading in LEVELS.items():
        yield f"## {heading}"
        for each in explanations():
            if each.level == level:
                yield f"### {each.code}\n\n{each.meaning}"
                yield f"- **Example.** {each.example}\n- **What to do.** {each.remedy}"


def pages() -> dict[Path, str]:
    config = DOCS / "config.md"
    introduction = config.read_text(encoding="utf-8").partition(NOTICE)[0]
    table = ["| key | default | meaning |", "|---|---|---|", *settings(inspect.type_info(Config))]
    return {
        DOCS / "commands.md": "\n\n".join(["# Commands", NOTICE, *commands(sayso, "sayso")]) + "\n",
        DOCS / "findings.md": "\n\n".join(["# Findings", NOTICE, *findings()]) + "\n",
        config: f"{introduction}{NOTICE}\n\n" + "\n".join(table) + "\n",
        DOCS / "tool-calls.schema.json": json.dumps(tool_calls.schema(), indent=2) + "\n",
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
