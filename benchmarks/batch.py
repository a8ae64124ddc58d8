"""A batch against the same tasks run one by one. As a program, also its trials by crowd and by kill."""

import json
import os
import random
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.measure import SAYSO, Row, declare_agent, repository, sh, workbench


def write_tasks(folder: Path, count: int) -> list[Path]:
    folder.mkdir()
    paths = [folder / f"task{number:03}.md" for number in range(count)]
    for path in paths:
        path.write_text("Verify: test -f new.txt\n")
    return paths


def rows() -> Iterator[Row]:
    with workbench() as folder:
        declare_agent("echo x > new.txt", "new.txt")
        paths = write_tasks(folder / "tasks", 100)
        singly, together = (repository(folder / name, 1000) for name in ("singly", "together"))
        start = time.perf_counter()
        for path in paths:
            sh(SAYSO, "run", path, "--worktree", cwd=singly)
        middle = time.perf_counter()
        sh(SAYSO, "batch", folder / "tasks", "--jobs", 2, cwd=together)
        batch, serial = time.perf_counter() - middle, middle - start
        what = "a batch of 100 instant tasks, 1,000 files, two jobs, against 100 `run --worktree`"
        yield Row(what, batch / serial, 0.5, f"{batch:.1f} s / {serial:.1f} s")


def crowd(tasks: int = 200, jobs: int = 20) -> None:
    with workbench() as folder:
        declare_agent("echo x > new.txt", "new.txt")
        write_tasks(folder / "tasks", tasks)
        root = repository(folder / "repo", 100)
        records = json.loads(sh(SAYSO, "batch", folder / "tasks", "--jobs", jobs, "--json", cwd=root))
        branches = sh("git", "branch", "--list", "sayso/*", "--format=%(refname:short)", cwd=root).split()
        assert sorted(branches) == sorted(record["branch"] for record in records)
        assert Counter(each["verdict"] for each in json.loads(sh(SAYSO, "ls", "--json", cwd=root))) == {
            "proven": tasks
        }
        print(f"{tasks} tasks with {jobs} jobs: all proven, a branch each")


def kills(count: int = 50, tasks: int = 150) -> None:
    """Half the kills take the batch alone; the others take every process of it, as a power cut would."""
    chance = random.Random(0)
    with workbench() as folder:
        declare_agent(f'basename "$PWD" >> {folder}/launches; echo x > new.txt; sleep 0.3', "new.txt")
        write_tasks(folder / "tasks", tasks)
        root = repository(folder / "repo", 100)
        sh(SAYSO, "batch", folder / "tasks", "--jobs", 2, "--budget", 1 << 40, "--background", cwd=root)
        finished: dict[str, str] = {}
        for number in range(count):
            time.sleep(chance.uniform(0.3, 2.5))
            _kill(everything=number % 2 == 0)
            now = {each["id"]: each["verdict"] for each in json.loads(sh(SAYSO, "ls", "--json", cwd=root))}
            assert finished.items() <= now.items(), "a finished run was lost or changed"
            assert None in now.values(), "the batch ended before the last kill"
            finished = {name: verdict for name, verdict in now.items() if verdict}
            subprocess.Popen(
                [SAYSO, "batch", "--resume"], cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
        _kill(everything=False)
        records = json.loads(sh(SAYSO, "batch", "--resume", "--json", cwd=root, ok=(0, 4)))
        launches = Counter((folder / "launches").read_text().split())
        assert len(records) == tasks and max(launches.values()) == 1, "a task was launched twice"
        endings = Counter(each["failure"] or each["error"] or each["verdict"] for each in records)
        assert endings.keys() <= {"proven", "interrupted"}, endings
        print(f"{count} kills in {tasks} tasks: none lost, none launched twice; {dict(endings)}")


def _kill(everything: bool) -> None:
    """This trial's processes are those that inherited its config."""
    ours = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if (
                process.pid != os.getpid()
                and process.environ().get("SAYSO_CONFIG") == os.environ["SAYSO_CONFIG"]
            ) and (everything or {"--resume", "sayso.fleet.coordinator"}.intersection(process.cmdline())):
                process.kill()
                ours.append(process)
    psutil.wait_procs(ours, timeout=1)


if __name__ == "__main__":
    crowd()
    kills()
