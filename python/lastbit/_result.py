"""What a run found, read from its report."""
import functools
import io
import math
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy

from ._calls import Kernel
from ._floats import from_figure
from ._laid_out import LaidOutKernel
from ._operands import Operand, Operands, paired
from ._session import open_session
from ._stored import Stored
from ._suggestion import Suggestion, for_outputs, read_suggestion
from ._types import Value

Input = Value | tuple[Value, ...]
VERDICTS = ["pass", "known", "skip", "fixed", "fail", "timeout", "crash",
            "error"]  # from best to worst


@dataclass(frozen=True)
class Range:
    """Failing inputs from `lo` to `hi`: a line of ranges.csv.

    For an op of two inputs, those are the corners of a box, as tuples.
    """

    kind: str  # such as nan, zero_sign or error
    lo: Input
    hi: Input
    failed: int
    inputs: int | None  # judged between them; None after a search, or of two
    max_ulp: float = field(default=math.nan, compare=False)  # NaN if special
    worst_input: Input | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Region:
    """The figures for one region of a `spec`: a line of regions.csv."""

    where: str
    bound: str
    verdict: str
    inputs: int
    failed: int
    misrounded: int
    special: int
    allowed: int
    max_ulp: float
    max_abs: float
    worst_input: Input | None


@dataclass(frozen=True, repr=False)
class Result:
    """A kernel's verdict and figures, named as in summary.csv.

    `worst_input`, `worst_got` and `worst_want` are exact Python numbers, or
    None if no result has an error. If the verdict is "fail", they are of the
    gravest result that fails. An op of several inputs has a tuple in
    `worst_input`. A figure that was not measured is NaN. `text`, which is
    also the repr, is what the console prints. If a repeat failed, `arguments`
    has its arrays, so `function(*result.arguments)` makes that call again.
    If an op over rows fails, `worst_call` has those of its smallest such call.

    `suggestion` has the tightest terms that the kernel keeps, as keywords.
    It is None if there are none, and `caveats` then says why.

    For an op with several outputs it is the worst row's, but `passed` covers
    them all, and `rows` has each one's.
    """

    passed: bool
    text: str
    ranges: tuple[Range, ...]
    regions: tuple[Region, ...]
    arguments: tuple[Any, ...] | None = field(compare=False)
    worst_call: tuple[Any, ...] | None = field(compare=False)

    suite: str
    case: str
    op: str
    type: str
    params: str
    kernel: str
    verdict: str
    inputs: int
    misrounded: int
    special: int
    allowed: int
    failed: int
    forgiven: int
    free: int
    max_ulp: float
    mean_ulp: float
    max_steps: int
    worst_input: Input | None
    worst_got: Value | None
    worst_want: Value | None
    max_abs: float
    max_rel: float
    mean_rel: float
    rmse: float
    budget: str
    inputs_id: str
    note: str
    contract: str
    status: str
    broken: bool
    coverage: str
    flags: bool
    repeats: bool
    repeat_ulp: float = field(compare=False)  # often NaN
    band_used: float = field(compare=False)  # NaN unless the op has a band
    invariant: bool
    call_file: str
    within_1ulp: int
    searched: bool
    zero_sign: int
    advice: str
    suggestion: Suggestion | None = field(hash=False)
    caveats: str
    weak: str
    kernel_ns: float = field(compare=False)  # NaN for an array of results

    _stored: Stored = field(compare=False)
    _output: str = field(compare=False)
    _rows: dict[str, "Result"] = field(compare=False)

    @property
    def rows(self) -> dict[str | int, "Result"]:
        """A Result for each output, by its name or else its position."""
        return _Rows((self._rows or {self._output: self}).items())

    def _whole(self) -> Stored:
        return Stored.of_rows([it._stored for it in self.rows.values()])

    def __repr__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return self.passed

    @functools.cached_property
    def chart(self) -> str | None:
        """The error against the inputs, as SVG.

        None if there is nothing to draw: no budget, and no wrong result.
        Without gnuplot it warns, and is None too.
        """
        with open_session() as session:
            self._stored.write(session.folder)
            drawn = session.folder / "drawn"
            outcome = session.run(["report", str(session.folder),
                                   f"--out={drawn}"])
            if outcome.errors:
                warnings.warn(outcome.errors)
            for kind in ("heat", "error"):
                for path in drawn.glob(f"charts/*-{kind}-*.svg"):
                    return path.read_text("utf-8")
        return None

    def _repr_svg_(self) -> str | None:
        return self.chart


class _Rows(dict[str | int, Result]):
    def __missing__(self, key: str | int) -> Result:
        if isinstance(key, int):
            return self[str(key)]
        raise KeyError(key)


class AccuracyError(AssertionError):
    """A kernel broke its terms. `result` has the figures."""

    __module__ = "lastbit"

    def __init__(self, result: Result) -> None:
        # A table of one figure, and the totals, would add nothing.
        super().__init__(re.sub(
            r"\n(\n.+)+\n(?=\n)|\n\d.* results? judged.*|\n(FAIL|WORSE): .*",
            "", result.text))
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.result,)


def read_result(tables: Stored, operands: Operands, kernel: Kernel | None,
                arrays: list[Any], remake: Callable[[str, str], Any],
                passed: bool, text: str) -> Result:
    """Of a report with a row for each output, in their order.

    `remake` gives the inputs of a call that was too large for it to keep, or
    that has layouts, since it keeps them row-major.
    """
    rows = {}
    for name, summary in zip(operands.outputs, tables["summary.csv"],
                             strict=True):
        own = tables.of_row(summary)
        keeps_terms = summary["verdict"] in ("pass", "known") and not any(
            it["change"] == "worse" for it in own["changes.csv"])
        rows[name] = _read_row(own, operands, kernel, name,
                               passed or keeps_terms, text)
        if "band" in operands.traits and summary["verdict"] == "fail":
            rows[name] = replace(rows[name], worst_call=(
                operands.copies(arrays)
                or _kept_call(None if isinstance(kernel, LaidOutKernel) else
                              own.calls.get(summary["call_file"]), operands)
                or next((remake(it["family"], it["sizes"])
                         for it in own["maps.csv"]), None)))
    worst = max(rows.values(), key=lambda it: (
        VERDICTS.index(it.verdict), not it.passed, it.special > it.zero_sign,
        it.max_ulp if it.max_ulp > 0 else 0))
    if len(rows) == 1:
        return replace(worst, passed=passed)
    return replace(worst, passed=passed, _rows=rows, suggestion=for_outputs(
        {name: it.suggestion for name, it in rows.items()}))


def _kept_call(data: bytes | None,
               operands: Operands) -> tuple[Any, ...] | None:
    """The file has the inputs in order, and then the results."""
    if not data:
        return None
    with numpy.load(io.BytesIO(data)) as file:
        arrays = [file[key].view(it.type.storage)
                  for key, it in zip(file.files, operands.inputs)]
    return tuple(operands.wrap_input(
        paired(it, -1) if operands.is_packed(operands.input(i)) else it, i)
        for i, it in enumerate(arrays))


def _read_row(tables: Stored, operands: Operands,
              kernel: Kernel | None, output: str, passed: bool,
              text: str) -> Result:
    """It keeps the row's part of the tables, to draw it later."""
    summary = {**tables["summary.csv"][0],
               "kernel_ns": tables["timing.csv"][0]["kernel_ns"]}
    failing = [it for it in tables["worst.csv"]
               if it["fails"] == "true" and not it["call"]]
    if failing and summary["verdict"] == "fail":
        # The largest error is listed first, but a special is graver, unless it
        # is a mere signed zero.
        gravest = min(failing, key=lambda it: it["kind"] != "special"
                      or it["fault"] == "zero_sign")
        summary.update({f"worst_{key}": gravest[key]
                        for key in ("input", "got", "want")})
    arguments, index = None, list(operands.outputs).index(output)
    if kernel and (repeat := next(
            (int(it["repeat"]) for it in tables["worst.csv"] if it["call"]),
            0) or kernel.misshapen.get(index)):
        arguments = kernel.arguments((index, repeat))
    make = functools.partial(_make, _readers(operands,
                                             operands.outputs[output]))
    result: Result = make(
        Result, summary, passed=passed, text=text, _stored=tables,
        arguments=arguments, worst_call=None, _output=output, _rows={},
        suggestion=read_suggestion(summary["suggestion"], summary["caveats"]),
        ranges=tuple(make(Range, it) for it in tables["ranges.csv"]),
        regions=tuple(make(Region, it) for it in tables["regions.csv"]))
    return result


def _readers(operands: Operands,
             output: Operand) -> dict[Any, Callable[[str], Any]]:
    """How to read a cell, by its column's name or else by its type."""
    def values(cell: str, is_input: bool) -> Input | None:
        words = cell.split()
        found: list[Value] = []
        while words:
            operand = operands.input(len(found)) if is_input else output
            found.append(operand.type.decode(words)
                         if "computes" in operands.traits else
                         int(words.pop(0), 16))
        return tuple(found) if len(found) > 1 else found[0] if found else None

    return {
        **dict.fromkeys(["worst_input", "lo", "hi"],
                        lambda cell: values(cell, True)),
        **dict.fromkeys(["worst_got", "worst_want"],
                        lambda cell: values(cell, False)),
        str: str,
        bool: lambda cell: cell == "true",
        int: lambda cell: int(cell or 0),
        int | None: lambda cell: int(cell) if cell else None,
        float: from_figure}


def _make(readers: dict[Any, Callable[[str], Any]], kind: Any,
          row: dict[str, str], **more: Any) -> Any:
    return kind(**more, **{
        it.name: (readers.get(it.name) or readers[it.type])(row[it.name])
        for it in fields(kind) if it.name not in more})
