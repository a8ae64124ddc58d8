from contextlib import closing

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sayso.model.config import Config
from sayso.model.errors import SaysoError
from sayso.model.record import Answer, Question
from sayso.runs import journal, lifecycle
from sayso.runs.run import Waiting
from sayso.runs.store import Store


@pytest.fixture
def store(project):
    return Store(project.repo)


def new_run(store, request=None, **fields):
    return lifecycle.create(store, "task", "A task", request, Config(), **fields)


@settings(max_examples=5)
@example(results=[""])
@given(results=st.lists(st.text(max_size=8), min_size=1, max_size=3))
def test_a_journal_cut_at_any_byte_opens_with_the_steps_that_were_whole(store, results):
    with closing(new_run(store)) as run:
        for index, result in enumerate(results):
            run.step("check", f"step-{index}", str, lambda result=result: result)
    path = run.folder / journal.FILE_NAME
    whole = path.read_bytes()
    same_in_all = 0 if results == [""] else whole.index(b"\n")  # the first line is swept in one example
    for size in range(same_in_all, len(whole) + 1):
        path.write_bytes(whole[:size])
        with closing(lifecycle.reopen(store, run.id)) as cut:
            ended = sum(b'{"type":"ended"' in line for line in whole[:size].split(b"\n")[:-1])
            assert list(cut.results("check", str).values()) == results[:ended]
            journal.append(run.folder, journal.Noted({"title": "mended"}))
        assert journal.fold(run.folder, journal.read(run.folder)).title == "mended"


def test_a_finished_step_is_replayed_and_an_unfinished_effect_is_reconciled(store):
    def crash():
        raise KeyboardInterrupt

    with closing(new_run(store)) as run:
        run.step("check", "first", int, lambda: 1)
        with pytest.raises(KeyboardInterrupt):
            run.step("effect", "post", int, crash)
    with closing(lifecycle.reopen(store, run.id)) as again:
        assert again.step("check", "first", int, crash) == 1
        assert again.step("effect", "post", int, crash, recover=lambda: 7) == 7


def test_a_question_is_answered_by_replay(store):
    question = Question(kind="question", text="Which?")
    with closing(new_run(store)) as run, pytest.raises(Waiting):
        run.ask("which", question)
    with closing(lifecycle.reopen(store, run.id)) as again:
        assert again.record.question == question
        again.answer(Answer(text="This."))
        assert (again.ask("which", question).text, again.record.question) == ("This.", None)


def test_the_record_is_rebuilt_from_the_journal(store):
    with closing(new_run(store)) as run:
        lifecycle.finish(run, "proven")
    (run.folder / "run.json").write_text('{"id": "cu')
    assert store.get("last") == run.record


def test_a_durable_run_whose_process_died_goes_back_to_its_queue(store):
    new_run(store, durable=True).close()
    assert store.get("last").state == "queued"


def test_a_pinned_secret_is_masked_on_disk_and_a_forged_mask_stays_text(store, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "s3cret-value")
    request = ["curl -H s3cret-value", "[masked MY_TOKEN]"]
    with closing(new_run(store, request)) as run:
        assert "s3cret" not in (run.folder / "request.json").read_text()
        assert run.request(list[str]) == request


def test_a_run_is_found_by_last_or_a_unique_prefix(store):
    runs = [new_run(store, state="queued") for _ in range(8)]
    for run in runs:
        run.close()
    assert store.ids() == [run.id for run in reversed(runs)]
    assert store.resolve("last") == runs[-1].id
    with pytest.raises(SaysoError, match="starts 8 runs"):
        store.resolve("2")
    with pytest.raises(SaysoError, match="no run"):
        store.resolve("..")
