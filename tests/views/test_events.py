import sayso
from sayso.views.events import readable
from tests.support.model_server import Shell
from tests.support.real_agents import report


def shown(logs):
    return b"".join(chunk for _, chunk in readable(logs)).decode()


def test_a_real_agents_events_read_as_its_commands_and_their_output(project, real_agent):
    real_agent.script(Shell("echo made it | tr a-z A-Z | tee new"), report("new"))
    sayso.run(message="Add a file", harness=real_agent.name)
    text = shown(each for each in sayso.logs() if each[0].endswith("events.jsonl"))
    assert "tee new" in text and "\nMADE IT\n" in text and '"type"' not in text


def test_an_event_may_arrive_in_pieces_and_other_output_stays_as_it_is():
    pieces = [b'{"type": "item.completed", "item": {"type": "agent_message", "te', b'xt": "Hi"}}\n[1]\n{"a']
    assert shown(("work/events.jsonl", piece) for piece in pieces) == 'Hi\n[1]\n{"a'
