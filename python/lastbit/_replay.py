"""Lines of Python that call the user's function, in place of commands."""
import math
import re
from dataclasses import dataclass, field
from typing import Any

from ._calls import Kernel
from ._libraries import TORCH
from ._operands import Operands
from ._spelling import Speller
from ._stored import Line, Stored

LENGTH = 64  # so that a vector loop takes it, as in the check's long calls
INDENT = " " * 6
OF_THE_REPORT = ("out", "baseline", "slack", "name", "label", "jobs")
OF_THE_INPUTS = ("range", "samples", "search", "repeats", "batch")


@dataclass
class Request:
    """A check as the user asked for it."""

    op: str
    kernel: Any
    dtype: Any
    inputs: Any
    fields: dict[str, Any]
    label: str
    must_pass: bool = False  # it is a check, and no measure
    gradient_inputs: int = 0  # those of a function that is differentiated
    # Whether its library's vjp, for a gradient of 1 or -1, gives each result.
    is_plain_vjp: bool = False
    speller: Speller = field(default_factory=Speller)


class Replays:
    """Those of one check. `whole` are the arrays, if it was one call."""

    def __init__(self, request: Request, operands: Operands, whole: list[Any],
                 served: Kernel | None) -> None:
        self._request, self._operands, self._whole = request, operands, whole
        self._failed_repeats = set(served.misshapen if served else ())
        self._speller = speller = request.speller
        self._function = (
            speller.function(request.kernel) or speller.argument(
                "function" if request.gradient_inputs else "kernel", 1)
            or (request.label if request.label.isidentifier() else "function"))
        self._is_plain = callable(request.kernel) and not (
            request.gradient_inputs or request.fields.get("layouts"))

    def put_into(self, stored: Stored, text: str) -> tuple[Stored, str]:
        """Into the report's tables, and into the console's text."""
        outputs = {it["case"]: i for i, it in enumerate(stored["summary.csv"])}
        self._failed_repeats |= {outputs[it["case"]] for it in stored[
            "worst.csv"] if it["call"] and int(it["repeat"])}
        lines = {id(it): self._of_line(it, outputs[it["case"]])
                 for it in stored["worst.csv"]}

        def of_row(case: str, shown: str) -> str:
            """That of the first result in `shown`, or else in worst.csv."""
            own = [it for it in stored["worst.csv"] if it["case"] == case]
            named = sorted((it for it in own if (
                it["replay"] + "\n" in shown + "\n" if it["replay"] else
                f"index  {it['index']}\n" in shown and it["sizes"] in shown
                and it["family"] in shown)),
                key=lambda it: f"{shown}\n".find(it["replay"] + "\n"))
            other = re.search(r"(?m)lastbit explain .*?(( 0x\w+)+)$", shown)
            if own and other and not named and not shown.startswith("FAIL"):
                return self._of_line({  # a change that worst.csv does not list
                    **own[0], "input": other[1].strip(), "call": "",
                    "replay": other[0]}, outputs[case])
            is_listed = named or not shown.startswith("FAIL")
            return (lines[id((named or own)[0])] if own and is_listed else
                    self._again(outputs[case]))

        def change(table: str, it: Line) -> Line:
            if table == "timing.csv":
                return {**it, "rerun": self._again(outputs[it["case"]])}
            if table == "worst.csv":
                return {**it, "replay": lines[id(it)]}
            if table == "changes.csv" and it["change"] == "worse":
                return {**it, "replay": of_row(it["case"], it["replay"])}
            return it

        def change_block(block: re.Match[str]) -> str:
            if block[1] not in outputs:
                return block[0]
            return (re.sub(r"\n +lastbit explain .*", "", block[0])
                    + f"\n{INDENT}{of_row(block[1], block[0])}")

        return stored.with_lines(change), re.sub(
            rf"(?m)^(?:FAIL |WORSE) (.*?)  \[.*(?:\n{INDENT}.*)*",
            change_block, text)

    def _check(self, inputs: str = "", **changed: Any) -> str:
        """The check itself, which may be narrowed."""
        request, speller = self._request, self._speller
        fields = {key: it for key, it in {**request.fields, **changed}.items()
                  if it is not None and key not in OF_THE_REPORT}
        inputs = inputs or self._given() * (request.inputs is not None)
        return speller.call(
            f"{speller.module('lastbit')}.measure"
            + "_grad" * bool(request.gradient_inputs),
            [repr(request.op), self._function,
             *[speller.value(request.dtype)] * (request.dtype is not None),
             *[f"inputs={inputs}"] * bool(inputs)], fields)

    def _given(self) -> str:
        return self._speller.argument("inputs") or "inputs"

    def _call_with(self, output: int, check: str, member: str) -> str:
        """On the arrays that a member of the check's Result has."""
        names = list(self._operands.outputs)
        row = f".rows[{names[output]!r}]" * (len(names) > 1)
        return self._speller.call(self._function, [f"*{check}{row}.{member}"],
                                  {})

    def _again(self, output: int) -> str:
        """For a row's failure that no single result shows."""
        return self._speller.statement(
            self._call_with(output, self._check(), "arguments")
            if self._is_plain and output in self._failed_repeats else
            self._check())

    def _of_line(self, line: Line, output: int) -> str:
        """For a line of worst.csv."""
        request, operands = self._request, self._operands
        place = f"[{output}]" * (len(operands.outputs) > 1)
        if not callable(request.kernel) and line["replay"]:
            return line["replay"]
        if line["family"] or line["sizes"]:
            found = self._check(families=line["family"] or None,
                                sizes=line["sizes"] or None)
            if self._is_plain and line["fails"] == "true":
                found = self._call_with(output, found, "worst_call")
        elif line["call"]:
            return self._again(output)
        elif arrays := self._filled(line):
            found = (self._gradient(line, arrays, output)
                     if request.gradient_inputs else
                     self._speller.call(self._function, arrays, {}) + place
                     + self._index(line))
        elif self._is_plain and self._whole and request.dtype is None:
            found = self._speller.call(self._function, [
                "*" * isinstance(request.inputs, (list, tuple))
                + self._given()], {})
        else:
            found = self._check()
        return self._speller.statement(found)

    def _gradient(self, line: Line, arrays: list[str], output: int) -> str:
        """By the library alone, where that gives what the check judged."""
        speller, first = self._speller, self._operands.input(0)
        library = self._operands.library
        if (not self._request.is_plain_vjp
                or len({tuple(it.shape) for it in self._whole}) > 1):
            return self._check(speller.several(arrays),
                               **dict.fromkeys(OF_THE_INPUTS))
        sign = "" if int(line["input"].split()[0], 16) & 1 else "-"
        outer = self._array(0, f"{sign}1.0",
                            speller.dtype(library, first.dtype))
        return sign + (
            f"{speller.module('torch')}.autograd.functional.vjp("
            f"{self._function}, {speller.several(arrays)}, {outer})[1]"
            if library is TORCH else
            f"{speller.module('jax')}.vjp({self._function}, "
            f"{', '.join(arrays)})[1]({outer})"
        ) + f"[{output}]{self._index(line)}"

    def _index(self, line: Line) -> str:
        if not self._whole:
            return "[0]"
        return line["index"] or f"[{line['position']}]" * bool(
            self._operands.result_shape(self._whole))

    def _filled(self, line: Line) -> list[str]:
        """Arrays of the line's inputs, if they are simple enough."""
        request, operands = self._request, self._operands
        words = line["input"].split()
        if (operands.result_shape([]) is None or request.fields.get("layouts")
                or any(it.type.is_complex for it in operands.inputs)
                or request.gradient_inputs not in (0, len(words))):
            return []
        return [self._full(i, word) for i, word in enumerate(words)]

    def _full(self, index: int, word: str) -> str:
        """From its bits, where a number might not give just those."""
        speller, library = self._speller, self._operands.library
        operand = self._operands.input(index)
        value, bits = operand.type.decode([word]), int(word, 16)
        dtype = speller.dtype(library, operand.dtype)
        view, text = "", repr(value)
        if operand.dtype not in operand.names or operand.type.values or not (
                operand.type.is_integer or 0 < abs(value) < math.inf):
            width = 8 * operand.type.storage.itemsize
            is_signed = library is TORCH
            view, dtype = f".view({dtype})", speller.dtype(
                library, "u" * (not is_signed) + f"int{width}")
            text = hex(bits - is_signed * (bits >> width - 1 << width))
        return self._array(index, text, dtype) + view

    def _array(self, index: int, text: str, dtype: str) -> str:
        """Of one value, in the shape of that input."""
        library, device = self._operands.library, self._operands.device
        shape = tuple(self._whole[index].shape) if self._whole else (LENGTH,)
        return self._speller.call(
            f"{self._speller.home(library)}.full",
            [repr(shape if library is TORCH or len(shape) != 1 else shape[0]),
             text, "dtype=" * (library is TORCH) + dtype],
            {"device": device} if library is TORCH
            and library.is_remote(device) else {})
