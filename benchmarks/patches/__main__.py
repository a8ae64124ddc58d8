"""Score sayso on real agents' patches: `python -m benchmarks.patches`."""

import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatch
from pathlib import Path

import click
import msgspec

from . import scores
from .cache import DATA
from .cases import HALVES, Case, load_cases
from .judges import Challenger, Result, judge

FILE = click.Path(dir_okay=False, resolve_path=True, path_type=Path)
FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


def choose(names: tuple[str, ...], half: str | None) -> list[Case]:
    cases = [case for case in load_cases() if half in (None, case.half)]
    for name in names:
        if not any(fnmatch(case.name, name) for case in cases):
            raise click.UsageError(f"no case matches {name}")
    return [case for case in cases if not names or any(fnmatch(case.name, name) for name in names)]


def judge_in(root: Path, case: Case, challenger: Challenger, keep: bool) -> Result:
    folder = root / case.name
    folder.mkdir()
    result = judge(case, challenger, folder)
    if not keep:
        shutil.rmtree(folder)
    return result


def is_shown(case: Case, reveal: bool) -> bool:
    return reveal or case.half == "tuning"


def judge_all(
    cases: list[Case], challenger: Challenger, jobs: int, keep: bool, reveal: bool, save: Path
) -> list[Result]:
    for case in cases:  # before any job starts, so that no two download the same thing
        case.prepare()
    root = Path(tempfile.mkdtemp(prefix="sayso-patches-"))
    if keep:
        click.echo(f"The folders are in {root}")
    save.parent.mkdir(parents=True, exist_ok=True)
    results = []
    with ThreadPoolExecutor(jobs) as pool:
        started = {pool.submit(judge_in, root, case, challenger, keep): case for case in cases}
        for job in as_completed(started):
            case, result = started[job], job.result()
            results.append(result)
            results.sort(key=lambda result: result.name)
            save.write_bytes(msgspec.json.format(msgspec.json.encode(results), indent=1))
            click.echo(progress(case, result, reveal))
    if not keep:
        root.rmdir()
    return results


def progress(case: Case, result: Result, reveal: bool) -> str:
    if is_shown(case, reveal):
        return scores.describe(case, result)
    return f"{case.name:<26} {'no result' if scores.is_incomplete(result) else 'done'}"


def print_tables(results: list[Result], cases: dict[str, Case], reveal: bool) -> None:
    for half in HALVES:
        of_half = [result for result in results if result.half == half]
        if not of_half:
            continue
        click.echo(f"\nThe {half} half: {len(of_half)} cases.")
        if is_shown(cases[of_half[0].name], reveal):
            click.echo("\n" + "\n".join(scores.table(of_half, cases)))
        else:
            click.echo("--reveal shows their results.")


@click.command()
@click.argument("mode", type=click.Choice(["replay", "live", "record", "show", "prepare"]), default="replay")
@click.argument("names", nargs=-1)
@click.option("--half", type=click.Choice(HALVES), help="Only this half.")
@click.option("--challenger", "name", help="For live and record: a harness of your config, such as codex.")
@click.option("--command", help="Or a shell command: the prompt on stdin, the answer on stdout.")
@click.option("--answers", type=FOLDER, default=Path(__file__).with_name("answers"), help="The recordings.")
@click.option("--results", "save", type=FILE, default=DATA / "results.json", help="Each case's result.")
@click.option("--reveal", is_flag=True, help="Show the untouched half's results and labels.")
@click.option("--jobs", "-j", type=click.IntRange(1), default=2, show_default=True)
@click.option("--keep", is_flag=True, help="Keep each case's folder, with the JSON of its runs.")
def main(
    mode: str,
    names: tuple[str, ...],
    half: str | None,
    name: str | None,
    command: str | None,
    answers: Path,
    save: Path,
    reveal: bool,
    jobs: int,
    keep: bool,
) -> None:
    """Judge the cases whose NAMES match (globs; all by default). Exits 1 if any has no result.

    \b
    replay   play the recorded answers back; no model
    live     ask a challenger
    record   ask it where no answer is recorded, and store its answers
    show     print the last results again
    prepare  only download and build
    """
    given = bool(name) + bool(command)
    if given != (mode in ("live", "record")):
        raise click.UsageError("live and record need one of --challenger and --command; no other mode does")
    challenger = Challenger(answers=answers, name=name, command=command, records=mode == "record")
    cases = {case.name: case for case in choose(names, half)}
    if mode == "prepare":
        for case in cases.values():
            case.prepare()
        return
    if mode == "show":
        if not save.exists():
            raise click.UsageError(f"there are no results in {save}")
        saved = msgspec.json.decode(save.read_bytes(), type=list[Result])
        results = [result for result in saved if result.name in cases]
        for result in results:
            click.echo(progress(cases[result.name], result, reveal))
    else:
        due = [case for case in cases.values() if mode != "record" or not challenger.recording(case).exists()]
        click.echo(f"{len(due)} of {len(cases)} cases to judge.")
        results = judge_all(due, challenger, jobs, keep, reveal, save)
    print_tables(results, cases, reveal)
    sys.exit(any(map(scores.is_incomplete, results)))


if __name__ == "__main__":
    main()
