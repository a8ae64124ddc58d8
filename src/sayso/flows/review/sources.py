"""Fetching what the reviewers cite, from the snapshots that they reviewed."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from sayso.flows.review import searches
from sayso.flows.review.citations import Sources
from sayso.git.core import trees
from sayso.model.review import Claim, RulingGiven
from sayso.model.snapshot import Snapshot
from sayso.parsing.paths import named_in, relative
from sayso.runs.run import Run


def read_sources(
    run: Run,
    name: str,
    citing: Sequence[Claim | RulingGiven],
    snapshots: Sequence[Snapshot],
    plan: Mapping[str, str],
) -> Sources:
    """Also makes each cited path relative. `plan` gives its text by each of its paths."""
    tree, checkout = run.repo.root, Path(run.record.checkout)
    for each in citing:
        if each.path:
            spelled = relative(each.path, tree)
            each.path = relative(next(iter(named_in(spelled, tree)), spelled), checkout)
    paths = sorted({each.path for each in citing if each.path})
    inside = [path for path in paths if not path.startswith(("/", "../")) and path.isprintable()]
    texts: dict[str, list[str]] = {}
    for snapshot in snapshots:
        for path, content in trees.read(run.repo, snapshot.tree, inside).items():
            texts.setdefault(path, []).append(content.decode(errors="replace"))

    def look() -> list[str]:
        """On disk, since an ignored file or a folder is not absent either."""
        return [path for path in paths if os.path.lexists(tree / path)]

    present = set(run.step("check", f"{name}/present", list[str], look))
    for path, text in plan.items():
        texts.setdefault(os.path.basename(path), [text])
        texts[relative(path, checkout)] = [text]
    plans = [relative(path, checkout) for path in plan]
    return Sources(texts, present, lambda search: searches.repeat(run.repo, snapshots[0].tree, search, plans))
