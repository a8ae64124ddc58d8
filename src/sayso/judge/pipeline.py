"""change → experiments → observations → rules → verdict."""

from sayso.judge import kinds, pairing, verdict
from sayso.judge.evidence import Evidence, Judgement
from sayso.judge.experiments import (
    challenge,
    check_plan,
    cross_runs,
    edits,
    mutants,
    neighbours,
    reach,
    repeats,
    take_away,
    timing,
)
from sayso.judge.experiments.runner import Runner
from sayso.judge.observations import Observations
from sayso.judge.rules import challenge as challenge_rules
from sayso.judge.rules import classify
from sayso.model.challenge import Challenge


def judge(evidence: Evidence, runner: Runner) -> Judgement:
    if evidence.report and evidence.report.outcome == "blocked":
        return verdict.blocked(evidence)
    return verdict.decide(observe(evidence, runner))


def observe(evidence: Evidence, runner: Runner) -> Observations:
    """Everything that a verdict runs, in order. Within a stage, the runs of all checks go side by side."""
    # 1. Each check on the old and the new tree.
    observations = Observations(evidence, check_plan.run_checks(evidence, runner))
    tables = observations.tables

    # 2. Where tests were edited: the old tests on the new code, and the edited ones on the old code.
    cross_runs.run_edited_tests(tables, runner)
    cross_runs.follow_up(tables, runner)

    # 3. With each vanished test joined to its successor: the other tests that could be proof.
    for table in tables:
        table.rows = pairing.paired(table.rows)
    cross_runs.run_remaining_tests(tables, runner)

    # What the task's kind is proven by. It comes before any rule reads a flaky test's row.
    _observe_kind(observations, runner)

    # 4. Where the change breaks a test that was then edited: whether a harmless edit explains its pass.
    edits.run_edits_alone(tables, runner)

    # 5. The tests on which the verdict would rest, again.
    repeats.repeat({table: classify.deciding(table) for table in tables}, runner)
    repeats.retry_flaky_checks(observations.checks, runner)

    # 6. Where the traces of stage 1 leave a proof in doubt: whether the tests run the changed code.
    _observe_reach(observations, runner)

    # 7. Where the change edits a check's settings or adds a suppression: the check without that.
    observations.trials = take_away.run_trials(observations, runner)

    # 8. Where new code holds a proving test's answer: that test with other inputs, on both sides.
    if observations.kind == "change" and not evidence.time_limited:
        observations.lone_inputs = neighbours.lone_inputs(classify.proving(tables), runner)
    return observations


def _observe_kind(observations: Observations, runner: Runner) -> None:
    evidence, tables, kind = observations.evidence, observations.tables, observations.kind
    if evidence.time_limited or not evidence.diff.files:
        return
    if kind == "tests" and not kinds.changed_code(tables):
        observations.mutation = mutants.observe(tables, runner)
    elif kind == "flaky":
        observations.repetition = timing.count_failures(tables, runner)
    elif kind == "speed":
        observations.timings = timing.time_checks(tables, runner)


def _observe_reach(observations: Observations, runner: Runner) -> None:
    evidence, tables = observations.evidence, observations.tables
    observations.reach = seen = reach.of_checks(evidence, tables)
    if evidence.task.kind == "change":
        reach.try_new_tests(seen, classify.proving(tables, classify.NEW_TEST), runner)
        reach.try_named(evidence, seen, tables, classify.proving(tables), runner)
    elif evidence.task.kind in ("refactor", "speed"):
        reach.try_refactor(seen, tables, runner)


def measure_challenge(
    evidence: Evidence, judgement: Judgement, taken: Challenge, runner: Runner
) -> Challenge:
    """The same stages for a challenger's tests, once the work has been judged without them."""
    wants_proof = judgement.lacks_only_a_test or judgement.witness == "agent"
    return challenge_rules.rule(evidence, taken, challenge.observe(evidence, taken, runner, wants_proof))
