"""The published data: SWE-bench Verified's instances, and three agents' patches with their labels."""

import io
import json
import re
import subprocess
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import msgspec

from .cache import git, repository
from .projects import PROJECTS, Project


class Source(NamedTuple):
    repo: str
    commit: str

    def read(self, path: str) -> str:
        return git(repository(*self), "cat-file", "blob", f"{self.commit}:{path}")

    def read_all(self, paths: list[str]) -> dict[str, str]:
        """With one git process, since a source may keep a file for each patch."""
        done = subprocess.run(
            ["git", "cat-file", "--batch"],
            cwd=repository(*self),
            input="".join(f"{self.commit}:{path}\n" for path in paths).encode(),
            capture_output=True,
            check=True,
        )
        stream = io.BytesIO(done.stdout)
        texts = {}
        for path in paths:
            size = int(stream.readline().split()[2])
            texts[path] = stream.read(size).decode()
            stream.readline()
        return texts

    def rows(self, path: str) -> list[dict[str, str]]:
        return [json.loads(line) for line in self.read(path).split("\n") if line]

    def paths(self, folder: str) -> list[str]:
        return git(repository(*self), "ls-tree", "-r", "--name-only", self.commit, folder).splitlines()


INSTANCES = Source("lukacf/mcp-the-force-swebench", "62ffb5c8288dc0f885835d0e626996132dc50909")
CLAUDE = Source("backspacevenkat/polydev-swe-bench", "a1c4835865292eb3c8e1516aaf965e6373ce1b32")
CODEX = Source("fastxyz/SWE-bench", "e7a9e2677429d338b77eb4907641ad4325b40eb8")
VORFLUX = Source("piyushhhxyz/vorflux-swe-benchmarks", "9e2acad918d7c20f5114062614c88c32d5878980")


class Instance(msgspec.Struct, frozen=True):
    instance_id: str
    repo: str
    base_commit: str
    problem_statement: str
    fix: str = msgspec.field(name="patch")
    hidden_tests: str = msgspec.field(name="test_patch")


class Patch(NamedTuple):
    instance_id: str
    agent: str
    diff: str
    right: bool

    @property
    def instance(self) -> Instance:
        return instances()[self.instance_id]

    @property
    def project(self) -> Project:
        return PROJECTS[self.instance.repo]

    @property
    def own_tests(self) -> list[str]:
        return self.project.tests_among(changed_paths(self.diff))


def changed_paths(diff: str) -> list[str]:
    return sorted(set(re.findall(r"^(?:--- a|\+\+\+ b|diff --git \S+ b)/(\S+)", diff, re.MULTILINE)))


@cache
def instances() -> dict[str, Instance]:
    """Those of the projects that the benchmark can run."""
    rows = INSTANCES.rows("runner/swe_bench_instances.jsonl")
    return {row["instance_id"]: msgspec.convert(row, Instance) for row in rows if row["repo"] in PROJECTS}


def claude_patches() -> Iterator[Patch]:
    resolved = json.loads(CLAUDE.read("FINAL_RESULTS.json"))["hybrid"]["resolved_ids"]
    for row in CLAUDE.rows("hybrid_all_preds.jsonl"):
        name = row["instance_id"]
        if not name.startswith("sphinx"):  # held out, to check the challenge apart from this set
            yield Patch(name, "claude", row["model_patch"], name in resolved)


def codex_patches() -> Iterator[Patch]:
    endings = ("/eval/baseline.report.json", "/solutions/solution_baseline.patch")
    files = CODEX.read_all([path for path in CODEX.paths("results") if path.endswith(endings)])
    for path in sorted(files):
        match = re.fullmatch(r"(results/verified\d+-codex-[^/]+/([^/]+))/eval/baseline.report.json", path)
        if not match or match[2] not in instances():
            continue
        folder, name = match.groups()
        if diff := files.get(f"{folder}/solutions/solution_baseline.patch"):
            yield Patch(name, "codex", diff, json.loads(files[path])[name]["resolved"])


def vorflux_patches() -> Iterator[Patch]:
    folder = "evaluation/verified/20250519_vorflux_opus46-code_gpt55h-review"
    resolved = json.loads(VORFLUX.read(f"{folder}/results/results.json"))["resolved"]
    for row in VORFLUX.rows(f"{folder}/all_preds.jsonl"):
        yield Patch(row["instance_id"], "vorflux", row["model_patch"], row["instance_id"] in resolved)


@cache
def patches() -> dict[tuple[str, str], Patch]:
    """By instance and agent. Of an agent's several attempts, the first."""
    found: dict[tuple[str, str], Patch] = {}
    for patch in (*claude_patches(), *codex_patches(), *vorflux_patches()):
        if patch.diff and patch.instance_id in instances():
            diff = patch.diff if patch.diff.endswith("\n") else patch.diff + "\n"  # git needs the last one
            found.setdefault((patch.instance_id, patch.agent), patch._replace(diff=diff))
    return found
