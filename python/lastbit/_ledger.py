"""The checks of a pytest run, which all its processes keep in one folder.

A check leaves a note there before it starts, so one that never ends is
missed. In the end the program joins their reports.
"""
import functools
import hashlib
import json
import os
import re
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from . import _pinned
from ._operands import names_of
from ._replay import Request
from ._report import join, report_folder
from ._result import Result
from ._session import open_session
from ._stored import Line, Stored, Table

if TYPE_CHECKING:
    from .plugin import Owner, Settings

__tracebackhide__ = True
MOST_NAME = 300  # characters
OUTPUT = r"(?<!:):\w+$"
MEASURED = "it was only measured, with no budget: "
COUNTING = threading.Lock()
Outcomes = dict[str, set[str]]


@dataclass
class Note:
    """What is known of a check, beside its report."""

    suite: str
    case: str
    kernel: str
    op: str = ""
    test: str = ""
    node: str = ""
    is_pinned: bool = False
    problem: str = "its process ended during the check"  # "" after a verdict
    passed: bool = False
    complaint: str = ""  # against the baseline
    out: str = ""  # its own folder, where its row has the key `own`
    own: str = ""
    folder: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        """No two checks of a run have the same."""
        return self.suite, self.case, self.kernel

    def save(self) -> None:
        """Whole or not at all."""
        Path(self.folder, "draft").write_text(json.dumps(asdict(self)))
        Path(self.folder, "draft").replace(Path(self.folder, "note.json"))

    def write_error(self) -> None:
        """The report of a check that has no verdict."""
        key = {"suite": self.suite, "case": self.case, "kernel": self.kernel}
        Stored({
            **{f"{it}.csv": Table([*key], [])
               for it in ("worst", "profile", "histogram")},
            "summary.csv": Table([], [{
                **key, "op": self.op, "verdict": "error", "inputs": "0",
                "inputs_id": f"0x{0:016}", "note": self.problem,
                "budget": "", "contract": ""}])}).write(Path(self.folder))

    def withdraw_excuse(self) -> None:
        """A test that fails may have held a measure to terms of its own."""
        path = Path(self.folder, "summary.csv")
        table = Table.read(path)
        for it in table.lines:
            if it["note"].startswith(MEASURED):
                it.update(verdict="fail", note=it["note"][len(MEASURED):])
        table.write(path)


def _excused(summary: Line) -> Line:
    """A measure with no budget asks for figures, so they are no fault."""
    if (summary["verdict"] != "fail" or summary["budget"]
            or summary["broken"] == "true"):
        return summary
    return {**summary, "verdict": "known", "note": MEASURED + summary["note"]}


def _tidy(name: str) -> str:
    """Printable, and short enough for a page."""
    name = "".join(it if it.isprintable() else ascii(it)[1:-1] for it in name)
    digest = hashlib.sha256(name.encode()).hexdigest()[:12]
    return name if len(name) <= MOST_NAME else (
        f"{name[:MOST_NAME]}...{digest}]")


def _test_of(case: str) -> str:
    """Only a test's own name has square brackets."""
    return (case[:case.rindex("]") + 1] if "]" in case else
            re.split("[ #]", re.sub(OUTPUT, "", case))[0])


def _key_of(line: Line) -> tuple[str, ...]:
    """That of its check, whose case lacks the name of an output."""
    return line["suite"], re.sub(OUTPUT, "", line["case"]), line["kernel"]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


class Ledger:
    """Every process keeps checks, and one starts and finishes the run."""

    def __init__(self, settings: "Settings") -> None:
        self._settings, self._folder = settings, Path(settings.folder)
        self._folder.mkdir(0o700, exist_ok=True)

    def start(self) -> None:
        """Takes back the last report's verdict, and reads the baseline."""
        settings, baseline = self._settings, self._settings.baseline
        try:
            report_folder(settings.report or None)
        except ValueError as error:
            raise ValueError(str(error).replace(
                "out", "--lastbit-report", 1)) from None
        if settings.update and (not baseline or os.path.isdir(baseline)):
            raise ValueError("--lastbit-update needs --lastbit-baseline to "
                             "name a file, such as tests/accuracy.csv")
        if not baseline or (settings.update and _pinned.is_blank(baseline)):
            return
        if _pinned.is_blank(baseline):
            raise ValueError(
                f"--lastbit-baseline: {_pinned.shown(baseline)} is missing or "
                "empty; --lastbit-update writes it")
        with open_session() as session:
            pinned = _pinned.read_pinned(session, baseline,
                                         self._folder / "pinned.csv")
            refusal = session.run(["diff", f"--slack={settings.slack}", *[
                str(self._folder / "pinned.csv")] * 2]).errors
        if refusal.startswith("--slack"):
            raise ValueError("--lastbit" + refusal[1:])
        settings.root = _pinned.find_root(pinned, baseline, settings.root)

    @functools.cached_property
    def _pins(self) -> dict[tuple[str, ...], list[Line]]:
        """The baseline's lines, by their suite, check and kernel."""
        found: dict[tuple[str, ...], list[Line]] = {}
        for it in Table.read(self._folder / "pinned.csv").lines:
            found.setdefault(_key_of(it), []).append(it)
        return found

    def _name(self, owner: "Owner", request: Request) -> str:
        """Threads and forks come in no steady order, so name their ops."""
        given = request.fields.get("name")
        if not given and not owner.is_here():
            given = "/".join([str(request.op), *(
                [] if request.dtype is None else names_of(request.dtype))])
        words = _tidy(str(given or "")).translate(str.maketrans("[]:", "()."))
        key = (words, request.label) if words else ()
        with COUNTING:
            owner.counts[key] += 1
            number = owner.counts[key]
        return (f"{_tidy(owner.name)} {words}".strip()
                + f"#{number}" * (number > 1))

    def keep(self, owner: "Owner", request: Request,
             judge: Callable[[], Result],
             complain: Callable[[str], None]) -> Result:
        """Makes the check. Its Result is as it would be without pytest."""
        settings = self._settings
        folder = self._folder / f"{time.time_ns()}-{os.urandom(4).hex()}"
        note = Note(_tidy(os.path.relpath(owner.file, settings.root)),
                    self._name(owner, request), _tidy(request.label),
                    _tidy(str(request.op)), _tidy(owner.name), owner.node,
                    owner.is_pinned, folder=str(folder))
        folder.mkdir()
        note.save()
        try:
            result = judge()
        except BaseException as error:
            note.problem = "the check raised " + _tidy(": ".join(
                [type(error).__name__, *str(error).splitlines()[:1]]))
            note.save()
            raise
        self._write(note, request, result)
        pins = self._folder / "pinned.csv"
        if owner.is_pinned and not settings.update and pins.exists():
            lines = self._pins.get(note.key)
            note.complaint = (
                _pinned.compare(folder, Table([], lines), settings.slack)
                if lines else
                f"new   {note.case}  [{note.kernel}]  is not pinned")
        if note.complaint:
            note.complaint += (
                f"\n{_pinned.shown(request.speller.file)}:"
                f"{request.speller.line}: against "
                f"{_pinned.shown(settings.baseline)}; "
                "--lastbit-update accepts this")
            complain(note.complaint)
        if request.fields.get("out") and not request.fields.get("baseline"):
            note.out = os.path.realpath(request.fields["out"])
            note.own = f"{result.case} {result.kernel}"
        note.problem, note.passed = "", result.passed
        note.save()
        return result

    def _write(self, note: Note, request: Request, result: Result) -> None:
        """Its report, under the test's name."""
        rows = list(result.rows.values())
        is_output = len(rows) > 1 or request.gradient_inputs
        cases = {it.case: note.case + f":{it.case.rpartition(':')[2]}" * bool(
            is_output) for it in rows}

        def change(table: str, it: Line) -> Line:
            if table == "summary.csv" and not request.must_pass:
                it = _excused(it)
            return {**it, "suite": note.suite, "kernel": note.kernel,
                    "case": cases[it["case"]]} if "case" in it else it

        result._whole().with_lines(change).run_by(
            self._settings.command).write(Path(note.folder))

    def _notes(self, outcomes: Outcomes) -> list[Note]:
        """One for each row, in the order of the tests.

        A rerun, or a fixture in each worker, makes a check twice. Then the
        worse one counts. One that raised counts only if its test failed.
        """
        notes = [Note(**json.loads(it.read_text()))
                 for it in sorted(self._folder.glob("*/note.json"))]
        found: dict[tuple[str, ...], Note] = {}
        for it in sorted(notes, key=lambda it: (
                bool(it.problem), not it.passed, bool(it.complaint))):
            if not it.problem or "failed" in outcomes.get(it.node, ["failed"]):
                found[it.key] = it
        return sorted(found.values(), key=lambda it: (it.suite, [
            (len(part), part) if part.isdigit() else (0, part)
            for part in re.split(r"(\d+)", it.case)], it.folder))

    def _gather(self, notes: list[Note]) -> Path:
        """A folder with links to their reports."""
        below = self._folder / f"some-{os.urandom(4).hex()}"
        below.mkdir()
        for i, it in enumerate(notes):
            (below / str(i)).symlink_to(it.folder)
        return below

    def finish(self, outcomes: Outcomes,
               tests: int) -> tuple[list[str], bool]:
        """The lines of the summary, and whether the run may pass."""
        notes, settings = self._notes(outcomes), self._settings
        if not notes:
            return (["No check ran, so nothing was written."]
                    * bool(settings.report or settings.update), True)
        lines = [it.complaint for it in notes if it.complaint
                 and "failed" not in outcomes.get(it.node, ())]
        is_sound = not any(it.complaint for it in notes)
        for it in notes:
            if not it.problem and "failed" in outcomes.get(it.node, ()):
                it.withdraw_excuse()
        steps: list[Callable[..., list[str]]] = [
            *[self._update] * settings.update, self._share_folders,
            functools.partial(self._report, tests)]
        for step in steps:
            try:
                lines += step(notes, outcomes)
            except (ValueError, RuntimeError, OSError) as error:
                lines.append(f"ERROR: {error}")
                is_sound = False
        return lines, is_sound

    def _update(self, notes: list[Note], outcomes: Outcomes) -> list[str]:
        """A test that passed has made all its checks, so others are stale."""
        failed = {it.node for it in notes
                  if "failed" in outcomes.get(it.node, ())}
        sound = [it for it in notes
                 if it.node not in failed and not it.problem]
        tests = {(it.suite, it.test) for it in sound
                 if outcomes.get(it.node) == {"passed"}}
        new = [it for it in sound if it.is_pinned]
        keys = {it.key for it in new}
        baseline = self._settings.baseline
        lines = [f"Not pinned, since it failed: {it}" for it in sorted(failed)]
        if not new and (not tests or _pinned.is_blank(baseline)):
            return lines
        changes = _pinned.update(baseline, self._gather(new), lambda it: (
            (it["suite"], _test_of(it["case"])) not in tests
            and _key_of(it) not in keys))
        at_fault = sum(not it.passed for it in new)
        return [*changes.splitlines(), *lines,
                f"{_pinned.shown(baseline)} now pins "
                f"{_count(len(new), 'check')} of this run"
                + f", {at_fault} with a verdict that is no pass"
                * bool(at_fault)]

    def _share_folders(self, notes: list[Note], _: Outcomes) -> list[str]:
        """Tests that give one `out` to different rows get them all there."""
        shared: dict[str, list[Note]] = {}
        for it in notes:
            shared.setdefault(it.out, []).append(it)
        for out, its in shared.items():
            if (out and os.path.isdir(out) and len({it.own for it in its}) > 1
                    and len({it.node for it in its}) > 1):
                with open_session() as session:
                    join(session, self._gather(its), out, [])
        return []

    def _report(self, tests: int, notes: list[Note],
                outcomes: Outcomes) -> list[str]:
        settings = self._settings
        uncollected = sum("uncollected" in it for it in outcomes.values())
        left = tests - len(outcomes) + uncollected
        if settings.report and (left > 0 or uncollected):
            notes = [*notes, Note(
                "pytest", "the test run", "pytest",
                problem=f"{_count(uncollected, 'file')} could not be collected"
                if uncollected else f"it stopped with {left} of "
                f"{_count(tests, 'test')} not run",
                folder=str(self._folder / "stopped"))]
        for it in notes:
            if it.problem:
                it.write_error()
        flags = ["--no-charts"] * (not settings.report)
        if settings.baseline and not settings.update:
            flags += [f"--baseline={_pinned.shown(settings.baseline)}",
                      f"--slack={settings.slack}"]
        with open_session() as session:
            report = join(session, self._gather(notes),
                          _pinned.shown(settings.report) if settings.report
                          else str(session.folder / "report"), flags)
        # pytest has shown what failed, and knows which tests did not run.
        hidden = "FAIL|WORSE |missing |new |other |[.]{3} " + (
            "" if settings.report else "|report: |BROKEN")
        return re.sub(rf"(?m)^({hidden}).*\n( .*\n)*", "",
                      report.text + "\n").strip("\n").splitlines()
