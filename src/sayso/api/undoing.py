"""Taking a run's change back."""

from sayso.flows.shared.project import PathLike, open_project
from sayso.flows.undo.start import undo_named
from sayso.model.record import Record


def undo(run: str = "last", *, everything: bool = False, cwd: PathLike | None = None) -> Record:
    """Put back the paths that the run changed. The result is a run, so it can be undone in turn.

    A file that may be the user's own save is left, with a finding, unless `everything` is set.
    Where nothing needed putting back, no run is made and the record has no id.
    """
    return undo_named(open_project(cwd), run, everything)
