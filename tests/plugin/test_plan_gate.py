"""The plan gate, fed the payloads that Claude Code sends."""

import json

import pytest

import sayso
from sayso.flows import leads
from sayso.plugin.hooks import answer
from tests.support.loop import NOTHING_MISSED, SOUND
from tests.support.planning import PLAN, REVISED, reviewers
from tests.support.project import BROKEN


@pytest.fixture
def present(project, capfd):
    project.commit({"calc.py": BROKEN})
    reviewers(project)
    sayso.gate(True, plans=True)

    def fire(plan):
        payload = {"session_id": "one", "cwd": str(project.root), "tool_input": {"plan": plan}}
        assert answer("plan", json.dumps(payload).encode()) == 0
        return json.loads(capfd.readouterr().out or "null")

    return fire


def test_no_plan_is_reviewed_until_the_user_opts_in(project, present):
    sayso.gate(False, plans=True)
    sayso.gate(True)
    assert (present(PLAN), project.calls("critic")) == (None, [])


def test_a_plan_that_a_review_has_just_written_is_not_paid_for_again(project, present):
    leads.review_plan_text(PLAN)
    assert (present(REVISED.rstrip()), len(project.calls("critic"))) == (None, 1)


def test_a_sound_plan_still_waits_for_the_user(project, present):
    reviewers(project, SOUND, NOTHING_MISSED)
    reply = present(PLAN)
    assert list(reply) == ["systemMessage"] and "sound" in reply["systemMessage"]


def test_a_plan_goes_back_three_times_at_most(project, present):
    decisions = [present(PLAN)["hookSpecificOutput"]["permissionDecision"] for _ in range(3)]
    last = present(PLAN)
    assert decisions == ["deny"] * 3
    assert list(last) == ["systemMessage"] and "unreviewed" in last["systemMessage"]
    assert len(project.calls("critic")) == 3


def test_a_reviewer_out_of_quota_blocks_nothing_and_the_plan_is_called_unreviewed(project, present):
    reviewers(project, ("echo 'You hit your usage limit' >&2; exit 1", ""))
    reply = present(PLAN)
    assert list(reply) == ["systemMessage"] and "unreviewed" in reply["systemMessage"]
    assert (sayso.show().verdict, len(project.calls("critic"))) == ("error", 1)
