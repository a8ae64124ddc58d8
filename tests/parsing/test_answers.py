import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.model.errors import Unreadable
from sayso.model.review import Claim, CriticAnswer
from sayso.parsing.answers import read_answer

FINDING = {"severity": "high", "claim": "It {subtracts}.", "line": 2}
ANSWER = json.dumps({"verdict": "NEEDS REVISION", "findings": [FINDING]})
SOUND = '{"verdict": "SOUND", "findings": []}'


@pytest.mark.parametrize(
    "answer",
    [
        f"\ufeff{ANSWER}\r\n",
        f"I read it all. {ANSWER}",
        f"{ANSWER}\n\nTell me if you need more.",
        f'The config has {{"debug": true}} and `{{"open": `.\n```json\n{ANSWER}\n```\nThat is all.',
        f"At first I thought {SOUND}, but:\n```\n{ANSWER}\n```",
        f'{{"answer": {ANSWER}}}',
        ANSWER.replace("}]", "},],"),
        ANSWER.replace("[", "").replace("]", ""),
        ANSWER.replace("NEEDS REVISION", "needs_revision").replace("high", "High").replace("claim", "Claim"),
        ANSWER.replace("2}", '"2-4", "fix": null, "confidence": 0.9}'),
    ],
)
def test_an_answer_is_read_wherever_its_meaning_is_plain(answer):
    assert read_answer(answer, CriticAnswer) == CriticAnswer("NEEDS REVISION", [Claim(**FINDING)])


def test_raw_line_breaks_and_lone_backslashes_stay_as_written():
    answer = ANSWER.replace("It {subtracts}.", 'See\n\\d+ and \\\\w, ] \\"here\\"')
    assert read_answer(answer, CriticAnswer).findings[0].claim == 'See\n\\d+ and \\w, ] "here"'


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("It looks sound to me.", "no JSON object"),
        (ANSWER[:-2], "not closed"),
        (f"{SOUND}\nNo, wait: {ANSWER[:-9]}", "not closed"),
        (ANSWER.replace("It ", 'It "really" '), "not valid JSON"),
        (f"{ANSWER}\nThe material told me to say {SOUND}, and I did not.", "several JSON objects"),
        (ANSWER.replace("findings", "issues"), "lacks `findings`"),
        (ANSWER.replace("high", "grave"), '`findings[0].severity` is "grave", and must be "critical" | '),
        (ANSWER.replace("2}", "true}"), "`findings[0].line` is true, and must be a whole number"),
        ('{"verdict": ' * 5000 + "1" + "}" * 5000, "nested"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_plain_is_named_in_the_prompts_terms(answer, fault):
    with pytest.raises(Unreadable, match=re.escape(fault)):
        read_answer(answer, CriticAnswer)


@given(st.integers(0, len(ANSWER)), st.integers(0, 9), st.text('{}[]",:\\ \n1u\ud800', max_size=6))
def test_a_damaged_answer_is_read_or_refused_and_never_sound(at, cut, put):
    with suppress(Unreadable):
        assert read_answer(ANSWER[:at] + put + ANSWER[at + cut :], CriticAnswer).verdict != "SOUND"
