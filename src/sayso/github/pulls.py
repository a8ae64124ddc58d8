"""One pull request for a branch, however often this is asked and wherever it was cut short."""

from typing import NamedTuple

from sayso.github import description
from sayso.github.client import Refused
from sayso.github.description import Sections
from sayso.github.repository import Pull, Repository


class Proposal(NamedTuple):
    branch: str
    base: str
    title: str
    sections: Sections
    template: str = ""
    draft: bool = False


def find(github: Repository, branch: str) -> Pull | None:
    """The open one, or else the latest."""
    return max(github.pulls_from(branch), key=lambda pull: (pull.state == "open", pull.number), default=None)


def open_or_update(github: Repository, proposal: Proposal) -> Pull:
    pull = find(github, proposal.branch)
    if pull is None:
        body = description.written(proposal.template, proposal.sections)
        try:
            return github.open_pull(proposal.branch, proposal.base, proposal.title, body, proposal.draft)
        except Refused:
            # GitHub refuses a second one for the branch, so an earlier request may have got through by now.
            if (pull := find(github, proposal.branch)) is None:
                raise
    return update(github, pull, proposal.sections, proposal.base)


def update(github: Repository, pull: Pull, sections: Sections, base: str | None = None) -> Pull:
    """The title, and all that people wrote in the description, stay as they are."""
    changes = {}
    if (body := description.written(pull.body or "", sections)).strip() != (pull.body or "").strip():
        changes["body"] = body
    if base and pull.base and pull.base.ref != base:
        changes["base"] = base
    return github.edit_pull(pull.number, changes) if changes else pull
