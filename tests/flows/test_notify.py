import json
import sys

import pytest

from sayso.flows.shared.notify import notify_about, send
from sayso.model.config import Config
from sayso.model.record import Question, Record
from tests.support.webhook import webhook as webhook

PINGS = "<!channel> &lt;!here&gt; !everyone> <@U123> @everyone @here <users/all> <#C1>"


def test_a_question_is_sent_with_its_options_and_the_command_that_answers_it(webhook, monkeypatch):
    monkeypatch.setenv("TEAM_WEBHOOK", webhook.url)
    question = Question(kind="question", text="Which?", context="Two ways", options=["a", "b"])
    record = Record(id="r1", title="Fix add", state="waiting", question=question)
    notify_about(record, Config(notify=["${TEAM_WEBHOOK}"]))
    (sent,) = webhook.received
    assert sent["title"] == "sayso asks: Fix add"
    assert sent["message"] == "Which?\nTwo ways\nOptions: a | b\nsayso reply r1"


def test_agent_text_cannot_ping_a_slack_channel_or_leak_a_secret(webhook, monkeypatch):
    from apprise.plugins.slack import NotifySlack

    monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{webhook.address}")
    monkeypatch.setenv("DEPLOY_TOKEN", "s3cret-value")
    assert send(Config(notify=["slack://T1/B2/c3", webhook.url]), PINGS, f"{PINGS} s3cret-value")
    assert len(webhook.received) == 2
    for sent in map(json.dumps, webhook.received):
        assert "channel" in sent
        assert not any(mark in sent for mark in ("<", "@", "&lt;", "s3cret-value"))


@pytest.mark.parametrize("bad", ["json://{}/broken-s3cret", "s3cret", "${{NOT_SET}}"])
def test_a_failure_is_a_warning_without_the_url_and_the_next_service_still_hears(webhook, caplog, bad):
    assert not send(Config(notify=[bad.format(webhook.address), webhook.url]), "Title", "Body")
    assert webhook.received[-1]["message"] == "Body"
    (warning,) = [each.getMessage() for each in caplog.records if each.name == "sayso"]
    assert "entry 1" in warning
    assert "s3cret" not in warning


def test_without_apprise_the_warning_names_the_extra(webhook, caplog, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert not send(Config(notify=[webhook.url]), "Title", "Body")
    assert "[notify]" in caplog.text
