"""Running a command on any git tree as if it were the user's project, confined."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from sayso import languages, process, sandbox
from sayso.checks import denials, environment, ignored_files, packages, project, runners
from sayso.checks.builds import Builds
from sayso.checks.mirror import Mirror
from sayso.config import trust
from sayso.files import temp_prefix, temp_root
from sayso.git.core import disk, trees
from sayso.git.core.repo import Repo
from sayso.git.scratch import scratch_trees
from sayso.git.snapshot import ignored, snapshots
from sayso.languages.contexts import Role, Scratch
from sayso.languages.files import is_installed, is_litter
from sayso.languages.language import Language
from sayso.masking import MaskedLog
from sayso.model.checks import CheckRun
from sayso.model.config import CALLED_BY_AGENT, Config, Grants
from sayso.model.errors import Cancelled, RunError
from sayso.sandbox import Cell, bubblewrap, caches, logins, seatbelt

_SETUP_TIMEOUT = 1800.0
_TAIL = 32_768
_STARTS = 20
_LINES_SHOWN = 8


class Place(NamedTuple):
    """A tree that is ready for commands."""

    cell: Cell
    env: dict[str, str]


class CheckExecutor:
    """Its methods may be called from several threads."""

    def __init__(
        self, repo: Repo, config: Config, *, agent_sandboxed: bool, owner: str, stop: process.Stop
    ) -> None:
        self._repo, self._config, self._owner, self._stop = repo, config, owner, stop
        self._sandbox = sandbox.for_checks(config.sandbox)
        if self._sandbox is None and agent_sandboxed and not config.sandbox.unconfined:
            raise RunError(f"the agent is confined, and its checks cannot be: {sandbox.why_none()}")
        self._agent_sandboxed = agent_sandboxed and self._sandbox is not None
        self.confinement = self._sandbox.name if self._sandbox else None
        self.exclusive = bool(config.sandbox.ports or config.sandbox.sockets)
        self._mounts = bool(self._sandbox and self._sandbox.mounts)
        main = snapshots.main_checkout(repo)
        self._checkouts = [repo.root, *([main.root] if main else [])]
        self._lock = threading.Lock()
        self._builds = Builds()
        self._unhooked: set[str] = set()  # the commands that a hook broke
        self._ignored: list[str] = []  # as last listed
        self._packages = packages.Store(repo, config.worktree.setup)
        # Else a manifest's install script would be a confined agent's way out to the network.
        self.may_download = not agent_sandboxed
        self.watched: list[str] = []  # ignored files: a run says which of them its check wrote

    def probe(self, command: str) -> str | None:
        """Why the check cannot start, if that is plain before it runs."""
        cause = denials.cannot_start(command, self._path(self._repo.root))
        return cause and f"the check `{command}` cannot start: {cause}"

    def run(
        self,
        command: str,
        tree: str,
        *,
        log: Path,
        timeout: float,
        plan: runners.Plan | None = None,
        without: Sequence[str] = (),
        cwd: str = ".",
        wanted: packages.Wanted | None = None,
    ) -> CheckRun:
        """Build `tree` in a scratch folder and run the check there, less the ignored paths `without`.

        It gets the `wanted` packages. If there are none, or they cannot be had, it gets the checkout's.
        """
        install, cause, no_installer = None, None, False
        with ExitStack() as held:
            try:
                if wanted:
                    installer = partial(self._install, log, timeout)
                    install = held.enter_context(self._packages.held(wanted, self.ignored_now(), installer))
            except packages.NotInstalled as error:
                cause, no_installer = str(error), isinstance(error, packages.NoInstaller)
            attempt = partial(self._run, command, tree, log, timeout, without, cwd, install)
            built = partial(self._builds.run, command, attempt)
            ran = self._with_hooks_if_they_work(command, log, built, plan or runners.Plan())
        return replace(ran, not_installed=cause, no_installer=no_installer)

    def _with_hooks_if_they_work(
        self, command: str, log: Path, attempt: Callable[[runners.Plan], CheckRun], plan: runners.Plan
    ) -> CheckRun:
        if command in self._unhooked:
            return attempt(runners.Plan(hooked=False))
        ran = attempt(plan)
        if plan.only is not None or self._stop() or not runners.may_be_the_hooks_fault(ran):
            return ran
        with MaskedLog(log) as output:
            output.write(b"\n[sayso runs the check again without its hooks, in case they broke it]\n")
        plain = attempt(runners.Plan(hooked=False))
        if ran.timed_out:
            hooks_broke_it = not plain.timed_out
        else:
            hooks_broke_it = not plain.exit_code or (runners.names_a_hook(ran) and not ran.tests)
        if self._stop() or not hooks_broke_it:
            return ran
        self._unhooked.add(command)
        return plain

    def _run(
        self,
        command: str,
        tree: str,
        log: Path,
        timeout: float,
        without: Sequence[str],
        cwd: str,
        install: packages.Install | None,
        plan: runners.Plan,
        with_any_build: bool,
    ) -> CheckRun:
        repo, present = self._repo, self.ignored_now()
        with (
            scratch_trees.checkout(repo, tree) as root,
            _temp(self._owner) as temp,
            MaskedLog(log, _TAIL) as output,
            ExitStack() as held,
        ):
            seen_as = repo.root if self._mounts else root
            scratch = Scratch(
                command, root, seen_as, self._checkouts, present, lambda: trees.files(repo, tree)
            )
            found = project.build_command(scratch, self._config.build)
            build = found if with_any_build else project.build_command(scratch, self._config.build, sure=True)
            if install:
                scratch = scratch._replace(own_packages=True)
                present = [path for path in present if path not in install.replaced + install.products]
                held.enter_context(install.lent(root, seen_as, links=self._sandbox is not None))
            layered = held.enter_context(
                ignored_files.furnish(
                    repo, root, present, without, confinement=self._sandbox, built=bool(found)
                )
            )
            for language in languages.every():
                held.enter_context(language.prepare(scratch))
            if not (self._mounts and repo.common_dir.is_relative_to(seen_as)):  # else the real one is mounted
                ignored_files.link_git(repo, root, temp)
            place = self._place(scratch, temp, cwd, layered)
            stale = {} if build else {each: each.stale_output(scratch) for each in languages.every()}
            built = self._execute(build, place, output, timeout) if build else None
            # A build that sayso only guessed at decides nothing: a check that needs it fails by itself.
            if built and built.exit_code and self._config.build:
                return replace(built, command=command, log=str(log))
            stamps = {path: disk.stamp(root / path) for path in self.watched}
            with runners.observe(command, root, seen_as, temp, place.env, plan) as observation:
                if built and built.exit_code:
                    observation.feed(output.end.encode(errors="replace"))
                observed = place._replace(env=observation.env)
                ran = self._execute(command, observed, output, timeout, observation)
            rewrote = [path for path, stamp in stamps.items() if disk.stamp(root / path) != stamp]
        ran.unhooked, ran.build, ran.unbuilt = not plan.hooked, build, build != found
        return replace(ran, log=str(log), wrong_code=self._wrong_code(ran, stale), rewrote=rewrote)

    def _wrong_code(self, ran: CheckRun, stale: dict[Language, str | None]) -> str | None:
        for path in ran.outside:
            if any(map(Path(path).is_relative_to, self._checkouts)):
                return f"it imported {path}, and not the tree's own copy"
        for language, cause in stale.items():
            was_seen = any(runner.name in ran.runners for runner in language.runners)
            if cause and (was_seen or any(program in ran.command for program in language.interpreters)):
                return cause
        return None

    @contextmanager
    def working_copy(self, tree: str) -> Iterator[tuple[Path, dict[str, str]]]:
        """`tree` in a scratch folder for an agent to work in, and the variables that aim commands at it.

        The agent has a sandbox of its own, which mounts nothing, so the ignored files are copies.
        """
        repo, present = self._repo, self.ignored_now()
        with scratch_trees.checkout(repo, tree) as root, _temp(self._owner) as temp, ExitStack() as held:
            scratch = Scratch("", root, root, self._checkouts, present, lambda: trees.files(repo, tree))
            held.enter_context(ignored_files.furnish(repo, root, present, (), confinement=None, built=False))
            for language in languages.every():
                held.enter_context(language.prepare(scratch))
            ignored_files.link_git(repo, root, temp)
            users = environment.variables(self._config.sandbox, temp)
            aimed = users | {"PATH": self._path(root)}
            environment.aim_at_tree(aimed, scratch)
            yield root, dict(aimed.items() - users.items()) | {"PATH": aimed["PATH"]}

    def shell(
        self, command: str, *, log: Path, timeout: float, cwd: str = ".", read_only: Sequence[str] = ()
    ) -> CheckRun:
        """Run in the real tree, which it may write, apart from `.git` and the paths `read_only`."""
        root = self._repo.root
        with _temp(self._owner) as temp, MaskedLog(log, _TAIL) as output:
            place = self._place(Scratch(command, root, root, self._checkouts), temp, cwd, [])
            place.cell.read_only.extend(root / path for path in read_only)
            return replace(self._execute(command, place, output, timeout), log=str(log))

    def prepare_worktree(self, source: Repo, log: Path) -> None:
        """Copy the listed files in and install. With nothing to install from, borrow what `source` has."""
        root = self._repo.root
        for pattern in self._config.worktree.copy:
            ignored_files.copy_ignored(source, self._repo, pattern)
        if command := self._config.worktree.setup or project.setup_command(root):
            self._set_up(command, log)
        if (source.root / ".gitignore").exists() and not self._config.worktree.setup:
            mirror = Mirror(source.root, root, root, links=self._agent_sandboxed)
            for path in ignored.present(source):
                origin = source.root / path
                installed = is_installed(origin) or any(
                    each.is_left_by_install(origin) for each in languages.every()
                )
                if installed and (root / path).parent.is_dir() and not os.path.lexists(root / path):
                    mirror.lend(path)

    def _set_up(self, command: str, log: Path) -> None:
        """It runs the repository's code with the network, so registry logins are lent only on trust."""
        repo, grants = self._repo, self._config.sandbox
        lent = trust.lends_logins(repo.common_dir, self._config.worktree.setup)
        with _temp(self._owner) as temp, MaskedLog(log, _TAIL) as output:
            scratch = Scratch(command, repo.root, repo.root, self._checkouts, installing=True)
            place = self._for_installer(self._place(scratch, temp, ".", [], "setup"), grants, lent)
            ran = self._execute(command, place, output, _SETUP_TIMEOUT)
        if self._stop():
            raise Cancelled("cancelled during the worktree's set-up")
        if ran.exit_code:
            hint = "" if lent else ". If it needs your registry logins, lend them with `sayso trust`"
            raise RunError(f"the worktree's set-up `{command}` failed: {_how(ran)}{hint}", ran.tail[-4000:])

    def _install(self, log: Path, timeout: float, command: str, root: Path) -> None:
        """Nobody has read this tree yet, so it gets no login, no ignored file, and the checks' caches."""
        grants, registries = self._config.sandbox, languages.gathered("registry_variables")
        granted = replace(grants, env=[name for name in grants.env if name.upper().startswith(registries)])
        with _temp(self._owner) as temp, MaskedLog(log, _TAIL) as output:
            ignored_files.link_git(self._repo, root, temp)
            scratch = Scratch(command, root, root, [root], installing=True)
            cell, env = self._for_installer(self._place(scratch, temp, ".", []), granted, lent=False)
            for name in set(grants.env) - set(granted.env):
                env.pop(name, None)
            for path in (self._repo.root / each for each in self._ignored):
                if not (is_installed(path) or is_litter(path.name) or path.is_symlink()):
                    cell.hidden.append(path)
            ran = self._execute(command, Place(cell, env), output, timeout)
        if self._stop():
            raise Cancelled("cancelled while packages were installed")
        if ran.exit_code:
            said = [line[:200] for line in ran.tail.splitlines() if line.strip()][:_LINES_SHOWN]
            raise packages.NotInstalled("\n".join([f"`{command}` failed: {_how(ran)}", *said]))

    def _for_installer(self, place: Place, grants: Grants, lent: bool) -> Place:
        repo, cell = self._repo, place.cell
        hidden = logins.files(cell.writable, grants, registries=not lent)
        hidden += logins.personal(cell.writable, self._checkouts)
        git_config = repo.common_dir / "config"
        copies = {} if lent else logins.stand_ins(cell.writable, grants, git_config, cell.temp)
        cell = cell._replace(hidden=[repo.home, *dict.fromkeys([*hidden, *copies])], stand_ins=copies)
        return Place(cell, environment.for_installers(place.env, grants, with_logins=lent))

    def ignored_now(self) -> list[str]:
        with self._lock:
            self._ignored = ignored.at_last_snapshot(self._repo)
            return self._ignored

    def _path(self, seen_as: Path) -> str:
        return environment.search_path(self._repo.root, seen_as)

    def _place(
        self, scratch: Scratch, temp: Path, cwd: str, layered: list[Path], role: Role = "checks"
    ) -> Place:
        repo, grants = self._repo, self._config.sandbox
        command, tree, seen_as, installing = (
            scratch.command,
            scratch.tree,
            scratch.seen_as,
            scratch.installing,
        )
        env = environment.variables(grants, temp) | {"PATH": self._path(seen_as)}
        environment.aim_at_tree(env, scratch)
        sockets = [str(path) for path in sandbox.granted_paths(repo.root, grants.sockets)]
        downloads = installing and (
            role == "setup" or (self.may_download and CALLED_BY_AGENT not in os.environ)
        )
        grants = replace(grants, network=grants.network or downloads, sockets=sockets)
        env |= caches.variables(repo, role, grants.network) | ({"CI": "true"} if installing else {})
        users = caches.users() if self._mounts and role == "checks" else []
        borrowed = [cache for cache in users if bubblewrap.can_layer(cache.path)]
        env |= {cache.variable: str(cache.path) for cache in borrowed if cache.variable}
        env |= seatbelt.variables(env) if self.confinement == seatbelt.NAME else {}
        granted = sandbox.writable_paths(repo.root, grants)
        cell = Cell(
            tree=tree,
            seen_as=seen_as,
            cwd=seen_as / cwd,
            temp=temp,
            grants=grants,
            writable=[caches.folder(repo, role), *granted],
            read_only=[repo.common_dir, *([seen_as / ".git"] * (tree == repo.root))],
            hidden=[repo.home, *logins.files(granted, grants), *logins.personal(granted, self._checkouts)],
            layered=[*(cache.path for cache in borrowed), *layered],
            needed=[command, *env.values(), *map(str, self._checkouts), *_link_targets(repo, self._ignored)],
        )
        return Place(cell, env | {"PWD": str(cell.cwd)})

    def _execute(
        self,
        command: str,
        place: Place,
        output: MaskedLog,
        timeout: float,
        observation: runners.Observation | None = None,
    ) -> CheckRun:
        def hear(chunk: bytes) -> None:
            output.write(chunk)
            if observation:
                observation.feed(chunk)

        def stop() -> bool:
            return self._stop() or bool(observation and observation.is_stuck())

        ended = self._start(command, place, timeout, hear, stop)
        seen = msgspec.structs.asdict(observation.results(failed=bool(ended.code))) if observation else {}
        timed_out = ended.ended_by is not None and not self._stop()
        ran = CheckRun(
            command=command,
            exit_code=ended.code or int(timed_out),
            seconds=ended.seconds,
            timed_out=timed_out,
            **seen,
        )
        ran.tail = output.end[-4000:]
        if ran.exit_code and not timed_out:
            ran.stopped = self._why_stopped(ran, place, output.end)
        return ran

    def _start(
        self, command: str, place: Place, timeout: float, hear: process.Sink, stop: process.Stop
    ) -> process.Exit:
        """A host socket may go while the sandbox is made to cover it, so a failed start is repeated."""
        cell, shell = place.cell, ["sh", "-c", command]
        start = cell.tree / cell.cwd.relative_to(cell.seen_as)
        began = time.time()
        for _ in range(_STARTS):
            opening = bubblewrap.Opening(hear)
            with self._sandbox.wrap(cell, shell) if self._sandbox else nullcontext(shell) as argv:
                ended = process.stream(
                    argv,
                    cwd=start,
                    env=place.env,
                    timeout=timeout,
                    stdout=opening.feed,
                    stop=stop,
                    owner=self._owner,
                )
            if not (opening.complaint and ended.code == 1):
                hear(opening.complaint)
                return ended
            # Later sockets count as made during the check. Else a busy host could fail every start.
            cell = cell._replace(sockets_until=began)
        raise RunError(f"the sandbox could not start: {opening.complaint.decode(errors='replace').strip()}")

    def _why_stopped(self, ran: CheckRun, place: Place, output: str) -> str | None:
        cell = place.cell
        said = denials.evidence(ran, output)
        allowed = [cell.seen_as, cell.temp, *cell.writable]
        return (
            (self._sandbox and denials.denial(said, cell.grants, allowed, self.confinement == "bubblewrap"))
            or denials.missing_variable(said, environment.withheld(cell.grants))
            or (
                None
                if ran.tests
                else denials.missing_program(output, ran.exit_code, self._path(self._repo.root))
            )
        )


def _how(ran: CheckRun) -> str:
    return ran.stopped or ("it timed out" if ran.timed_out else f"exit code {ran.exit_code}")


@contextmanager
def _temp(owner: str) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix=temp_prefix(owner), dir=temp_root()))
    try:
        yield folder
    finally:
        disk.delete(folder)


def _link_targets(repo: Repo, listing: list[str]) -> list[str]:
    paths = (repo.root / path for path in listing)
    return [os.path.realpath(path) for path in paths if path.is_symlink()]
