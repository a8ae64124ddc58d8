"""The first gate: which phases an item goes through, and with which agent."""

import re
from typing import NamedTuple

from msgspec import Struct

from sayso.model.errors import UsageError
from sayso.model.item import DOCUMENTS, PHASES

USUAL_PHASES = ["design", "implementation", "verification", "review"]
_BOX = re.compile(r"^[ \t]*[-*+] \[([ xX])\] +(.*\S)", re.MULTILINE)
_SETTING = re.compile(r"(model|effort)-(\w[\w.:/\[\]@-]*)")


class Offer(NamedTuple):
    harness: str
    models: list[str]
    efforts: list[str]


class Ticks(Struct, kw_only=True):
    phases: list[str]
    harness: str | None = None
    model: str | None = None
    effort: str | None = None


def render(offers: list[Offer], ticks: Ticks) -> str:
    """The first offer is the default."""
    lines = ["**Phases**", "", *(_box(phase, phase in ticks.phases) for phase in PHASES), ""]
    lines += [f"**Agent** (at most one of each; with none ticked, {offers[0].harness} as it is set up)", ""]
    for offer in offers:
        chosen = offer.harness == (ticks.harness or offers[0].harness)
        lines.append(_box(f"harness-{offer.harness}", offer.harness == ticks.harness))
        models = dict.fromkeys([*offer.models, *([ticks.model] if chosen and ticks.model else [])])
        lines += [f"  {_box(f'model-{model}', chosen and model == ticks.model)}" for model in models]
        lines += [f"  {_box(f'effort-{each}', chosen and each == ticks.effort)}" for each in offer.efforts]
    return "\n".join(lines)


def _box(name: str, ticked: bool) -> str:
    return f"- [{'x' if ticked else ' '}] {name}"


def _boxes(body: str) -> list[tuple[str, str]]:
    """Text of the issue follows the boxes in a code block, and holds none."""
    return _BOX.findall(body.partition("\n```")[0])


def ticked_phases(body: str) -> list[str]:
    ticked = {name.lower() for mark, name in _boxes(body) if mark != " "}
    return [phase for phase in PHASES if phase in ticked]


def read(body: str) -> Ticks:
    """What is ticked. A model or an effort also chooses the harness that it stands under."""
    chosen: dict[str, set[str]] = {"harness": set(), "model": set(), "effort": set()}
    under = None
    for mark, name in _boxes(body):
        under = name.removeprefix("harness-") if name.startswith("harness-") else under
        if mark == " " or name.lower() in PHASES:
            continue
        if setting := _SETTING.fullmatch(name):
            chosen[setting[1]].add(setting[2])
        elif not name.startswith("harness-"):
            raise UsageError(f"the ticked box `{name}` is not one that sayso knows")
        chosen["harness"].update(filter(None, [under]))
    for kind, names in chosen.items():
        if len(names) > 1:
            raise UsageError(f"more than one {kind} is ticked: {', '.join(sorted(names))}")
    phases = ticked_phases(body)
    if not {*DOCUMENTS, "implementation"} & set(phases):
        raise UsageError("nothing would be made: tick a document or the implementation")
    return Ticks(phases=phases, **{kind: next(iter(names), None) for kind, names in chosen.items()})
