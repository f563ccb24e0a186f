"""Has the program write a report into a folder of the user's."""
import contextlib
import fcntl
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._fields import as_flags, in_python_terms
from ._result import Result
from ._session import Outcome, Session, open_session

__tracebackhide__ = True


@dataclass(frozen=True, repr=False)
class Report:
    """How a joined report came out. `text` is what the console prints."""

    status: int  # as `lastbit join` exits: 0 passed, 1 at fault, 2 broken
    text: str
    page: Path

    @property
    def passed(self) -> bool:
        """It is also the report's truth value."""
        return self.status == 0

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text


def report(results: Iterable[Result], out: Any, *, baseline: Any = None,
           slack: Any = None, strict: bool = False,
           charts: bool = True) -> Report:
    """Writes one report of many checks into the folder `out`.

    Results with one `name` are one case, and their `label`s name its kernels.
    With a `baseline`, a row that has got worse makes the report fail, and
    with `strict` so does one that is skipped, missing or not compared.
    `slack` is as in a run.

    Raises:
        ValueError: No report was written, as when two results have the same
            `name` and `label`. A report that fails is returned.
    """
    folder = report_folder("" if out is None else out) or ""
    with open_session() as session:
        for i, result in enumerate([results] if isinstance(results, Result)
                                   else results):
            if not isinstance(result, Result):
                raise ValueError(f"results[{i}] must be a Result, not "
                                 + type(result).__name__)
            result._whole().run_by(sys.orig_argv).write(
                session.folder / f"results[{i}]")
        if not any(session.folder.iterdir()):
            raise ValueError("results is empty")
        return join(session, session.folder, folder, [
            *as_flags(session.vocabulary, {"baseline": baseline,
                                           "slack": slack}),
            *["--strict"] * strict, *["--no-charts"] * (not charts)])


def join(session: Session, below: Path, out: str, flags: list[str]) -> Report:
    """Of the reports in the folders of `below`."""
    outcome = write_into(session, out, ["join", f"--below={below}", *flags])
    *lines, last = outcome.output.splitlines() or [""]
    if not last.startswith("report: "):
        raise ValueError(in_python_terms(outcome.errors) + (
            ". Give each its own `name` or `label`"
            * (" both have " in outcome.errors)))
    # Not Python's warnings, which many test suites turn into errors.
    lines += [it if it.startswith("warning: ") else f"BROKEN: {it}"
              for it in outcome.errors.splitlines()]
    return Report(outcome.status, "\n".join([*lines, last]).strip("\n"),
                  Path(out, "index.html"))


@contextlib.contextmanager
def turn_at(folder: str | Path) -> Iterator[None]:
    """Waits for other checks, where the program would refuse to write."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # the program has its own lock
            file = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, file)
            fcntl.flock(file, fcntl.LOCK_EX)
            stack.callback(fcntl.flock, file, fcntl.LOCK_UN)  # despite forks
        yield


def write_into(session: Session, out: str, words: list[str]) -> Outcome:
    """Runs a command that takes --out."""
    with contextlib.suppress(OSError):  # the program says why
        os.makedirs(out, exist_ok=True)
    with turn_at(out):
        return session.run([*words, f"--out={out}"])


def report_folder(out: Any) -> str | None:
    """A folder that cannot be made should not cost a whole sweep.

    An earlier report there loses its verdict, however this one ends.
    """
    if out is None:
        return None
    if not isinstance(out, (str, os.PathLike)) or not os.fspath(out):
        raise ValueError(f"out must be a folder's path, not {out!r}")
    path = Path(out).absolute()
    nearest = next(it for it in [path, *path.parents] if it.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"out: {nearest} is not a folder that can be written")
    if nearest == path:
        with open_session() as session, turn_at(path):
            session.run(["report", "--withdraw", "--", os.fspath(path)])
    return os.fspath(out)
