"""One turn of any agent: start it, keep what it says, and name what went wrong."""

import tempfile
from pathlib import Path

import msgspec

from sayso import process
from sayso.files import write_atomically
from sayso.harnesses import failures
from sayso.harnesses.environment import agent_environment
from sayso.harnesses.protocol import Launch, TurnRequest, harness_of
from sayso.harnesses.transcript import ANSWER_LIMIT, OVERSIZED, Transcript, one_line
from sayso.masking import MaskedLog, mask
from sayso.model.agent import Agent, Failure, Turn
from sayso.model.errors import SaysoError


def take_turn(agent: Agent, request: TurnRequest) -> Turn:
    """The agent's answer, once all its processes are gone. A failure is returned, not raised."""
    request.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(request.folder / "prompt.md", mask(request.prompt))
    request.watch(f"starting {agent.name}", Turn().usage)
    try:
        with tempfile.TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as temp:
            turn = _run(agent, request, harness_of(agent).launch(agent, request, Path(temp).resolve()))
    except SaysoError as cause:
        turn = Turn(thread=request.thread, thread_usage=request.spent, failure=Failure("crash", str(cause)))
    if turn.failure:
        turn.highlight = one_line(turn.failure.cause)
    write_atomically(request.folder / "answer.md", mask(turn.answer))
    write_atomically(request.folder / "usage.json", msgspec.json.encode(turn.usage))
    return turn


def _run(agent: Agent, request: TurnRequest, launch: Launch) -> Turn:
    transcript = launch.transcript
    ours = {"SAYSO_ROLE": request.role, "SAYSO_THREAD": transcript.thread or ""}
    with (
        MaskedLog(request.folder / "events.jsonl") as events,
        MaskedLog(request.folder / "stderr.log") as stderr,
    ):

        def hear(chunk: bytes) -> None:
            events.write(chunk)
            shown = transcript.doing, transcript.usage
            transcript.feed(chunk)
            if shown != (transcript.doing, transcript.usage):
                request.watch(transcript.doing, transcript.usage)

        ending = process.stream(
            launch.argv,
            cwd=request.repo.root,
            env=agent_environment() | {"PWD": str(request.repo.root)} | launch.env | ours,
            timeout=agent.timeout,
            stdin=launch.stdin.encode(errors="replace"),
            stdout=hear,
            stderr=stderr.write,
            stop=lambda: transcript.refusal is not None or request.stop(),
            owner=request.owner,
        )
    transcript.close()
    failure = _failure(agent, transcript, ending, stderr.end)
    return Turn(
        answer="" if failure else transcript.answer,
        thread=transcript.thread,
        usage=transcript.usage,
        thread_usage=request.spent + transcript.usage,
        exit_code=ending.code,
        failure=failure,
        stderr=stderr.end,
        commands=transcript.commands,
        highlight=transcript.highlight,
    )


def _failure(agent: Agent, transcript: Transcript, ending: process.Exit, stderr: str) -> Failure | None:
    """Any one sign of failure counts: the programs exit 0 after many of them."""
    if transcript.refusal:
        return Failure("crash", f"{agent.name} was stopped: {transcript.refusal}")
    if ending.ended_by == "stop":
        return Failure("cancelled", f"cancelled during the turn of {agent.name}")
    if ending.ended_by == "timeout":
        return Failure("timeout", f"{agent.name} timed out after {agent.timeout:g} s. Raise --timeout")
    if transcript.error is not None:
        return failures.explain(agent, transcript.error, "failed")
    if ending.code:
        how = f"exited with code {ending.code}" if ending.code > 0 else f"was killed by signal {-ending.code}"
        return failures.explain(agent, "\n".join(stderr.strip().splitlines()[-3:]), how)
    if not transcript.finished:
        return Failure("crash", f"{agent.name} exited before the end of its turn")
    if len(transcript.answer.encode()) > ANSWER_LIMIT:
        return Failure("crash", f"{agent.name} was stopped: {OVERSIZED}")
    if not transcript.answer.strip():
        return Failure("empty", f"{agent.name} exited with an empty answer")
    return None
