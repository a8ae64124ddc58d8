"""Reviewing a plan, a diff or a codebase."""

from collections.abc import Sequence
from typing import Unpack

from sayso.flows.review import start
from sayso.flows.review.start import ReviewOptions as ReviewOptions
from sayso.flows.shared.project import PathLike, Project, open_project
from sayso.model.record import Record


def review_plan(file: PathLike, **options: Unpack[ReviewOptions]) -> Record:
    """Review a plan against the code. Confirmed findings are applied to the file."""
    return start.of_plan(_open(options), file, options)


def review_diff(
    run: str | None = None, *, base: str | None = None, **options: Unpack[ReviewOptions]
) -> Record:
    """Review a run's change, or the working tree against `base` (as for `check`)."""
    return start.of_diff(_open(options), run, base, options)


def review_security(paths: Sequence[PathLike] = (), **options: Unpack[ReviewOptions]) -> Record:
    """Audit the files under `paths`, by default all. The report is in the run's folder."""
    return start.of_files(_open(options), paths, options)


def resume_review(run: str, **options: Unpack[ReviewOptions]) -> Record:
    """Go on from the round where a review stopped, as a new run. Options given replace the earlier ones."""
    return start.resumed(_open(options), run, options)


def _open(options: ReviewOptions) -> Project:
    if unknown := options.keys() - ReviewOptions.__optional_keys__:
        raise TypeError(f"unknown option {', '.join(sorted(unknown))}")
    return open_project(options.get("cwd"), options.get("watcher"))
