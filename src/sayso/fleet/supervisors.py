"""A process of its own for each queued run, so that the run outlives whoever queued it.

On Linux they are forked from one process that has the flows loaded, which spares each the start-up.
"""

import gc
import os
import select
import signal
import socket
import sys
import threading
import traceback
from importlib import import_module
from pathlib import Path

import msgspec
from msgspec import Struct

from sayso import process
from sayso.flows.shared import drive
from sayso.git.core.repo import Repo
from sayso.runs.store import Store

# On macOS the system's libraries may crash in a forked child, and a socket may be lost while it is passed.
FORKS = sys.platform == "linux"
_PRELOADED = (
    "ast_grep_py",
    "markdown_it",
    "psutil",
    "sayso.flows.task.flow",
    "sayso.git.scratch.worktrees",
    "sayso.harnesses.claude",
    "sayso.harnesses.codex",
    "sayso.harnesses.command",
    "sayso.judge.experiments.check_plan",
)


class _Job(Struct):
    repo: list[str]  # the fields of a Repo, which git need not be asked for again
    run: str
    remote: bool  # it was queued on another machine


class Supervisors:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._lock = threading.Lock()
        self._closed = False
        self._parent = self._start_parent() if FORKS else None

    def _start_parent(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            self._spawn("fork", theirs)
        return ours

    def _spawn(self, mode: str, line: socket.socket) -> None:
        command = process.own_module(__spec__.name, mode, str(line.fileno()))
        process.detach(command, cwd=self._repo.root, log=self._repo.home / "queue.log", keep=[line.fileno()])

    def _hand_over(self, line: socket.socket) -> None:
        if self._parent is None:
            self._spawn("supervise", line)
            return
        try:
            socket.send_fds(self._parent, [b"."], [line.fileno()])
        except ConnectionError:
            self._parent = self._start_parent()
            socket.send_fds(self._parent, [b"."], [line.fileno()])

    def see_through(
        self, repo: Repo, run_id: str, remote: bool = False, meanwhile: process.Stop = lambda: False
    ) -> str:
        """Wait for the run's process, or until `meanwhile` says to stop. Gives what the process said."""
        ours, theirs = socket.socketpair()
        with ours:
            ours.sendall(msgspec.json.encode(_Job([*map(str, repo)], run_id, remote)))
            ours.shutdown(socket.SHUT_WR)
            with theirs, self._lock:
                self._hand_over(theirs)
            while not select.select([ours], [], [], 0.2)[0]:
                if self._closed or meanwhile():
                    return ""
            return ours.recv(1 << 16).decode(errors="replace")

    def close(self) -> None:
        self._closed = True
        if self._parent:
            self._parent.close()


def _supervise(line: socket.socket) -> None:
    job = msgspec.json.decode(line.makefile("rb").read(), type=_Job)
    store = Store(Repo(*map(Path, job.repo)))
    if job.remote:
        from sayso.fleet.remote.task import work_on

        line.sendall(work_on(store, job.run).encode())
    else:
        drive.take_up(store, job.run)


def _fork_on_request(requests: socket.socket) -> None:
    for name in _PRELOADED:
        import_module(name)
    gc.freeze()  # or each child's collector would copy every page that it shares
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody here waits for them
    while descriptors := socket.recv_fds(requests, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as line:
            if os.fork() == 0:
                try:
                    requests.close()
                    os.setsid()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    _supervise(line)
                except Exception:
                    traceback.print_exc()
                finally:
                    os._exit(0)


if __name__ == "__main__":
    serve = _fork_on_request if sys.argv[1] == "fork" else _supervise
    serve(socket.socket(fileno=int(sys.argv[2])))
