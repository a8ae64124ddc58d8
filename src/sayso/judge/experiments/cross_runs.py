"""Filling in the four-way table of one check, with as few runs as can decide it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from sayso.change.diff import Side
from sayso.change.split import Split
from sayso.judge import pairing
from sayso.judge.evidence import Evidence, RunSpec, together
from sayso.judge.experiments.affected import Affected
from sayso.judge.rows import AFTER, BEFORE, NEW_ON_OLD, OLD_ON_NEW, Corner, Results, Row, Seen, whole_check
from sayso.languages import is_source
from sayso.languages.syntax.source import BYSTANDER, PLACEHOLDER
from sayso.model.checks import TestResult


class Table:
    def __init__(self, evidence: Evidence, before: Results, after: Results) -> None:
        self.evidence, self.before, self.after = evidence, before, after
        hosts = {test.path for run in (before, after) for test in run.run.tests}
        self.split = Split(evidence, before.need.check, hosts)
        self.affected = Affected(self.split, hosts)
        self.steady = 0  # old tests that pass on both sides, and that no edit can reach
        self.rows = list(self._rows())

    def _rows(self) -> Iterator[Row]:
        """A row for each test that can have something to say."""
        old, new = self.before.groups, self.after.groups
        for group in {**old, **new}:
            was, now = old.get(group), new.get(group)
            test = (now or was or [])[0]
            if (
                was
                and now
                and _all_pass(was)
                and _all_pass(now)
                and len(was) == len(now)
                and test not in self.affected
            ):
                self.steady += 1
                continue
            row = Row(self.split, was[0] if was else None, now[0] if now else None)
            if not was and self._stood_before(test):
                row.old = test
            if not now and self._cut_short(test):
                row.new = test
            yield self._with_main_cells(row)
        yield from map(self._with_main_cells, self._files_that_failed())

    def _stood_before(self, test: TestResult) -> bool:
        """For a test with no result on the starting tree: whether it was there all the same."""
        if self.before.load_failure(test.path) is None:
            return False
        return not self.affected.edited(test) or Row(self.split, test, None).old_shape is not None

    def _cut_short(self, test: TestResult) -> bool:
        """For a test with no result on the final tree: whether the run broke down before it."""
        run = self.after.run
        broke = self.after.load_failure(test.path) or run.timed_out or not self.after.usable
        if broke or (run.exit_code and (run.unfinished or not run.tests or test not in self.affected)):
            return not self.affected.edited(test) or Row(self.split, None, test).new_shape is not None
        return False

    def _files_that_failed(self) -> Iterator[Row]:
        """A file that did not load hides its tests, so those are taken from its source."""
        reported = {(t[0].path, t[0].name.rpartition("::")[2]) for t in self.after.groups.values()}
        for path, failure in self.before.unloaded.items():
            source = self.split.source("old", path) if path in self.split.tests else None
            for test in source.tests if source and path not in self.after.unloaded else []:
                if (path, test.name[-1]) not in reported:
                    name = "::".join(test.name)
                    yield Row(self.split, replace(failure, id=f"{path}::{name}", name=name), None)
        known = {cases[0].path for cases in self.before.groups.values()}
        for path, failure in self.after.unloaded.items():
            if path not in known:
                yield Row(self.split, self.before.unloaded.get(path), failure)

    def _with_main_cells(self, row: Row) -> Row:
        if row.old:
            row.cells[BEFORE] = self.before.of(row.old)
        if row.new:
            seen, run = self.after.of(row.new), self.after.run
            if seen.state == "gone":  # it was never reached
                crashed = run.unfinished or not run.tests
                seen = seen._replace(state="unloaded" if crashed else "unmeasured")
            row.cells[AFTER] = seen
        return row

    def fill(self) -> None:
        """Measure the cross cells, and add the check itself as a test."""
        self._copy_unaffected()
        edited = [row for row in self.rows if row.new and self._is_rewritten(row)]
        steps: list[Callable[[], None]] = [
            self._old_tests_on_new_code,
            partial(self._cross, NEW_ON_OLD, edited),
        ]
        together([*steps, self._whole_check])
        self._look_behind_load_failures()
        self.rows = pairing.paired(self.rows)
        passing = [row for row in self.rows if row[AFTER].state == "pass" and NEW_ON_OLD not in row.cells]
        has_proof = any(self._tells(row) for row in self.rows)
        self._cross(NEW_ON_OLD, [row for row in passing if row[OLD_ON_NEW].state != "pass" or not has_proof])

    def _tells(self, row: Row) -> bool:
        fixed = row[BEFORE].failed and row[OLD_ON_NEW].state == "pass"
        return fixed or row.fails_before_passes_after

    def _is_rewritten(self, row: Row) -> bool:
        if NEW_ON_OLD in row.cells or row[AFTER].state in ("skip", "unloaded"):
            return False
        cases = [{case.case for case in row[corner].cases} for corner in (BEFORE, AFTER)]
        return row.old is None or cases[0] != cases[1] or self.affected.edited(row.test)

    def _copy_unaffected(self) -> None:
        """Where the tests or the code did not change, the cross cells are already known."""
        for row in self.rows:
            # An edit can alter what other tests see, so any outcome that changed is measured.
            is_plain = row.old and row.new and row[BEFORE].state == row[AFTER].state
            is_plain = (
                is_plain and row.test not in self.affected and len(row[BEFORE].cases) == len(row[AFTER].cases)
            )
            if (
                not self.split.tests
                or is_plain
                or (row[AFTER].failed and row.old and row.test not in self.affected)
            ):
                row.cells |= {OLD_ON_NEW: row[AFTER], NEW_ON_OLD: row[BEFORE]}
            elif not self.split.code:
                row.cells |= {OLD_ON_NEW: row[BEFORE], NEW_ON_OLD: row[AFTER]}

    def _old_tests_on_new_code(self) -> None:
        self._cross(OLD_ON_NEW, [row for row in self.rows if row.old and OLD_ON_NEW not in row.cells])

    def _look_behind_load_failures(self) -> None:
        """Tests that could not load may have been passing; it matters if any is not passing now."""
        hidden = [row for row in self.rows if row[BEFORE].state == "unloaded" and row.old and row.old.name]
        doubtful = {row.test.path for row in hidden if row[OLD_ON_NEW].state in ("fail", "skip")}
        rows = [row for row in hidden if row.test.path in doubtful]
        if rows and (need := self._with_stand_ins(self._need(BEFORE, rows), rows, "old")):
            self._enter(BEFORE, rows, need)

    def _whole_check(self) -> None:
        test = whole_check(self.before.run.command)
        row = Row(self.split, None if self.split.is_new_check or self._was_idle() else test, test)
        row.cells = {AFTER: self.after.remainder(), **({BEFORE: self.before.remainder()} if row.old else {})}
        names_tests = bool(self.before.run.tests or self.after.run.tests)
        steered = self.affected.everything
        if row[AFTER].state == "pass" and not names_tests:
            self._run_whole(row, [OLD_ON_NEW, NEW_ON_OLD] if row.old else [NEW_ON_OLD])
        elif row[AFTER].state == "pass" and row.old and (steered or row[BEFORE].state == "fail"):
            self._run_whole(row, [OLD_ON_NEW])
            if row[OLD_ON_NEW].state == "fail" and not steered:
                return  # a step such as a linter, whose subject is the edited tests
            self._run_whole(row, [NEW_ON_OLD] if row[OLD_ON_NEW].state == "fail" else [])
        elif not self.split.tests:
            row.cells |= {OLD_ON_NEW: row[AFTER], NEW_ON_OLD: row[BEFORE]}
        self.rows.append(row)

    def _was_idle(self) -> bool:
        """Whether the check is only a runner, which failed to reach any test before and runs some now."""
        is_idle = self.split.old_reach.is_only_a_runner and not self.before.run.tests
        return is_idle and bool(self.after.executed and self.split.tests)

    def _run_whole(self, row: Row, corners: list[Corner]) -> None:
        needs = [self.split.need(code, tests, self.after.need.only) for tests, code in corners]
        for corner, need, run in zip(corners, needs, self.evidence.measure(*needs), strict=True):
            is_unloaded = corner == NEW_ON_OLD and run.exit_code and _is_import_error(run.tail[-2000:])
            if is_unloaded and (again := self._with_stand_ins(need, [row], "new")):
                row.cells[corner] = Results(again, *self.evidence.measure(again)).remainder()
            else:
                row.cells[corner] = Results(need, run).remainder()

    def _need(self, corner: Corner, rows: list[Row]) -> RunSpec:
        tests, code = corner
        main = self.before if tests == "old" else self.after
        chosen = [test for row in rows if (test := row.version(tests))]
        # Tests that did not load have no known id, so their whole file runs.
        only = {each.group: each for each in (main.unloaded.get(test.path, test) for test in chosen)}
        is_most = 2 * len(only) > len(main.groups) or (corner == OLD_ON_NEW and self.affected.everything)
        is_most = is_most and main.need.only is None
        return self.split.need(code, tests, None if is_most else tuple(only.values()))

    def _cross(self, corner: Corner, rows: list[Row]) -> None:
        """Run these tests on the other side's code, with placeholders if they do not load without."""
        rows = [row for row in rows if not row.is_whole_check]
        if not rows or not self.split.tests or not self.split.code:
            return
        lacking = [
            row for row in rows if corner == NEW_ON_OLD and row.test.path in self.split.new_with_inline_tests
        ]
        if plain := [
            row
            for row in rows
            if corner != NEW_ON_OLD or row.test.path not in self.split.new_with_inline_tests
        ]:
            self._enter(corner, plain, self._need(corner, plain))
        lacking += [row for row in plain if row[corner].state == "unloaded" or _lacks_import(row[corner])]
        lacking += [row for row in plain if corner == NEW_ON_OLD and _only_looks_for_new_names(row)]
        if lacking and (again := self._with_stand_ins(self._need(corner, lacking), lacking, corner[0])):
            self._enter(corner, lacking, again)

    def _enter(self, corner: Corner, rows: list[Row], need: RunSpec) -> None:
        results = Results(need, *self.evidence.measure(need))
        by_name = {(t[0].path, t[0].name.rpartition("::")[2]): t[0] for t in results.groups.values()}
        for row in rows:
            test = row.version(corner[0])
            assert test
            if test.outcome == "unloaded" and test.name:  # known only from its source until now
                row.old = test = by_name.get((test.path, test.name.rpartition("::")[2]), test)
            seen = results.of(test)
            if seen.state == "gone" and (results.run.unfinished or not results.run.tests):
                seen = seen._replace(state="unmeasured")
            if corner == NEW_ON_OLD and _fails_by_proxy(row, seen):
                row.cells[corner] = seen._replace(state="unmeasured")
            elif corner not in row.cells or seen.state in ("pass", "fail", "skip"):
                row.cells[corner] = seen

    def _with_stand_ins(self, need: RunSpec, rows: list[Row], tests: Side) -> RunSpec | None:
        paths = {*self.split.tests, *(row.test.path for row in rows)}
        sources = [self.split.source(tests, path) for path in sorted(paths) if is_source(path)]
        wanted = {
            word.lstrip('"') for source in sources if source for word in (*source.names, *source.values)
        }
        wanted |= {
            name for row in rows for seen in row.cells.values() for c in seen.cases for name in c.missing
        }
        write = self.split.stand_ins(need, wanted)
        return replace(need, write=write) if dict(write) != dict(need.write) else None


def _all_pass(cases: list[TestResult]) -> bool:
    return all(case.outcome == "pass" for case in cases)


def _fails_by_proxy(row: Row, seen: Seen) -> bool:
    """Whether it fails only because a placeholder took the place of old code that it runs through."""
    if not seen.says((PLACEHOLDER,)):
        return False
    names = {case.message.partition(f"{PLACEHOLDER}: ")[2] for case in seen.failures}
    is_unedited = row.old_shape and row.new_shape and row.old_shape.lines() == row.new_shape.lines()
    is_steady = row[BEFORE].state == "pass" and not row[OLD_ON_NEW].failed  # as against following a move
    if row.old_shape and row.new_shape:
        is_steady &= names.isdisjoint(name for name, _ in row.new_shape.bindings - row.old_shape.bindings)
    return all(name.startswith(BYSTANDER) for name in names) or bool(is_unedited and is_steady)


def _only_looks_for_new_names(row: Row) -> bool:
    """Such as `hasattr(code, "name")`: it fails without a name that it never calls."""
    added = row.split.added
    if not (added and row[NEW_ON_OLD].state == "fail" and (shape := row.new_shape)):
        return False
    is_named = not added.isdisjoint(word.lstrip('"') for word in shape.words)
    return is_named and added.isdisjoint(name for name, _ in shape.calls)


def _lacks_import(seen: Seen) -> bool:
    """An import inside a test is loading too."""
    return any(_is_import_error(case.message[:200]) for case in seen.failures)


def _is_import_error(message: str) -> bool:
    marks = ("ImportError", "ModuleNotFoundError", "Cannot find module", "does not provide an export")
    return any(mark in message for mark in marks)
