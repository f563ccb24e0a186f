"""The pinned file, which only the program reads, writes and compares."""
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from ._report import turn_at
from ._session import Session, open_session
from ._stored import Line, Table


def shown(path: str | Path) -> str:
    """From the working folder, if it lies within."""
    near = os.path.relpath(path)
    return os.fspath(path) if near.startswith("..") else near


def is_blank(path: str) -> bool:
    """Whether there is no file yet, or one with nothing in it."""
    return not os.path.exists(path) or (
        os.path.isfile(path) and not Path(path).read_bytes().strip())


def read_pinned(session: Session, baseline: str, copy: Path) -> Table:
    """Leaves a `copy` in plain form, however the baseline was saved."""
    outcome = session.run(["join", f"--pin={copy}", "--", shown(baseline)])
    if outcome.status:
        raise ValueError(f"--lastbit-baseline: {outcome.errors}")
    return Table.read(copy)


def find_root(pinned: Table, baseline: str, root: str) -> str:
    """The folder that its suites were named from, whatever rootdir is now."""
    suites = {it["suite"] for it in pinned.lines}
    return str(max(
        [Path(root), *Path(root).parents, *Path(baseline).parents, Path.cwd(),
         *Path.cwd().parents],
        key=lambda it: sum(os.path.isfile(it / name) for name in suites)))


def compare(folder: Path, pinned: Table, slack: str) -> str:
    """What fails a check's report against its pinned lines; "" if nothing."""
    with open_session() as session:
        pinned.write(session.folder / "pinned.csv")
        outcome = session.run(["diff", f"--slack={slack}", "--",
                               f"{session.folder}/pinned.csv", str(folder)])
    if not outcome.status and not re.search(r"(?m)^(new|other) ",
                                            outcome.output):
        return ""
    return "\n".join(outcome.output.splitlines()[:-1]) or outcome.errors


def update(baseline: str, below: Path, is_kept: Callable[[Line], bool]) -> str:
    """Pins the reports in `below` beside the kept lines, and says what moved.

    The file is read again, since another run may have changed it meanwhile.
    """
    target = Path(baseline).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    with open_session() as session, turn_at(target.parent):
        before, now = session.folder / "before", session.folder / "now"
        if not is_blank(baseline):
            old = read_pinned(session, baseline, before)
            Table(old.columns, list(filter(is_kept, old.lines))).write(
                below / "kept")
        session.run(["join", f"--below={below}",
                     f"--pin={now}"]).require_success()
        changes = (session.run(["diff", "--", str(before), str(now)]).output
                   if before.exists() else "")
        try:
            with open(draft, "wb") as file:
                file.write(now.read_bytes())
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    return re.sub(r"(?m)^(missing|against .*: )", lambda it: (
        "removed" if it[1] == "missing" else "against its last figures: "),
        changes)
