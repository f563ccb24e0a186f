"""check, measure and reference."""
import contextlib
import csv
import functools
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

from ._calls import Kernel
from ._fields import as_flags, in_python_terms
from ._laid_out import LaidOutKernel
from ._libraries import NUMPY, library_of_array, versions
from ._operands import PAIRS, Operands, Shape, dtype_name, names_of
from ._progress import Progress
from ._replay import Replays, Request
from ._report import report_folder, write_into
from ._result import AccuracyError, Result, read_result
from ._session import BROKEN, Outcome, Session, open_session
from ._stored import Stored, add_facts
from ._tensors import Promoted, Reader, TensorKernel
from ._types import Bits
from ._watching import WATCHERS

__tracebackhide__ = True  # pytest then shows only the user's frames
DEVICE_BATCH = 1 << 22  # elements in a call that has to travel


def check(op: str, kernel: Any, dtype: Any = None, *, inputs: Any = None,
          **fields: Any) -> Result:
    """Judges a kernel, and raises AccuracyError if it breaks its terms.

    Args:
        op: A name such as "gelu", or a formula such as "x*sigmoid(1.702*x)".
        kernel: A function of arrays, or an array of results for `inputs`. For
            an op with several outputs, either gives a tuple.
        dtype: The inputs' type, or a list with one for each. The function
            gets arrays of the library that it belongs to, and NumPy's for a
            name such as "bf16".
        inputs: An array, or a tuple with one for each input. The function
            gets copies, with the same shapes and strides. Without them,
            every input is judged if there are at most 2**32, and otherwise
            the edges and a search for the worst. An op over rows or
            matrices gets a call for each family of values and each length.
        **fields: A case's fields, such as `max_ulp`, `max_abs`, `max_rel`,
            `tolerance`, `spec`, `standard`, `contract`, `known`, `flags`,
            `to`, `mode` and `alpha`. With no budget, every result must be
            correctly rounded. `params` is a dict with a formula's parameters,
            and `outputs` one with a dict of terms for single outputs.
            `range=(lo, hi)`, `samples` and `seed` choose
            inputs, and with `search=False` they are the same for any kernel.
            `device` says where the arrays go. `out` is a folder
            for the report, in which `name` and `label` name the case and the
            kernel. `jobs`, `batch`, `oracle`, `baseline` and `slack` are as in
            a run. `repeats=False` leaves out the calls of other lengths,
            shapes and strides, which the function may also decline by raising.
            An op over rows has a band in place of a budget. `accumulate`,
            `compute` and `depth` say what precision the kernel claims,
            `axis` what it works along, and `sizes` and `families` choose
            its inputs. With `layouts=dict(a="nz", out="nz:16")`, the function
            gets and returns those operands packed, and `padding="poison"`
            fills the inputs' padding with NaN. If it has a parameter
            `shapes`, that gets the inputs' row-major shapes.

    Raises:
        AccuracyError: The kernel failed. Its text says how, and ends with
            a line of Python that calls the kernel so again.
        ValueError: An argument is bad, a result has the wrong dtype or shape,
            or the terms left nothing to judge.
        RuntimeError: lastbit could not finish.

    An exception of the kernel's own passes through.
    """
    request = _request(op, kernel, dtype, inputs, fields)
    return _required(request, functools.partial(
        _judge, request, op, kernel, dtype, inputs, fields))


def _required(request: Request, judge: Callable[[], Result]) -> Result:
    request.must_pass = True
    result = _watched(request, judge)
    if result.passed:
        return result
    if result.verdict == "skip" or result.inputs == result.allowed:
        raise ValueError(result.text)
    raise AccuracyError(result)


def measure(op: str, kernel: Any, dtype: Any = None, *, inputs: Any = None,
            **fields: Any) -> Result:
    """Judges a kernel as `check` does, but returns a failure as a Result."""
    request = _request(op, kernel, dtype, inputs, fields)
    return _watched(request, functools.partial(
        _judge, request, op, kernel, dtype, inputs, fields))


def _request(op: str, kernel: Any, dtype: Any, inputs: Any,
             fields: dict[str, Any]) -> Request:
    return Request(op, kernel, dtype, inputs, dict(fields),
                   str(fields.get("label") or _label_of(kernel)))


def _watched(request: Request, judge: Callable[[], Result]) -> Result:
    return WATCHERS[-1](request, judge) if WATCHERS else judge()


def _judge(request: Request, op: str, kernel: Any, dtype: Any, inputs: Any,
           fields: dict[str, Any]) -> Result:
    """For a gradient, the arguments are not those of the request."""
    try:
        return _measure(request, op, kernel, dtype, inputs, dict(fields))
    except Promoted as promoted:
        fields["to"] = promoted.to
    return _measure(request, op, kernel, dtype, inputs, fields)


def _measure(request: Request, op: str, kernel: Any, dtype: Any, inputs: Any,
             fields: dict[str, Any]) -> Result:
    remake = functools.partial(_inputs_of, request, op, dtype, inputs,
                               dict(fields))
    out = report_folder(fields.pop("out", None))
    arrays = _listed(inputs)
    results = ([] if callable(kernel) else
               list(kernel) if isinstance(kernel, (list, tuple)) else [kernel])
    if not callable(kernel) and not (
            arrays and results and all(map(library_of_array, results))):
        raise ValueError("kernel must be a function, or an array of results "
                         "together with their `inputs`")
    label = request.label
    fields.pop("label", None)
    with open_session() as session:
        operands = _operands(session, op, dtype, arrays, results, fields)
        reader = Reader(operands, fields.get("axis"))
        if not arrays and not {"elementwise", "band"} & {*operands.traits}:
            raise ValueError(f"a {op} needs its matrix as `inputs`")
        # These need calls that the program shapes.
        in_parts = (fields.get("invariant") if "band" in operands.traits else
                    fields.get("batch") or fields.get("flags")
                    or fields.get("repeats")
                    or operands.result_shape([]) is None)
        if not results and operands.library.is_remote(operands.device):
            fields.setdefault("batch", DEVICE_BATCH)
        report = session.folder / "report"
        command = _command(session, op, operands, fields, [
            f"--served={label}", f"--out={report}", "--no-charts",
            *_baseline_flags(fields.get("baseline"), out),
            *_save(session, operands, arrays,
                   _result_bits(operands, reader, arrays, results))])
        has_layouts = fields.get("layouts") is not None
        whole = [] if in_parts or has_layouts else arrays
        served = (None if not callable(kernel) else
                  LaidOutKernel(kernel, label, operands, [], reader)
                  if has_layouts else
                  TensorKernel(kernel, label, operands, whole, reader)
                  if "band" in operands.traits else
                  Kernel(kernel, label, operands, whole))
        progress = Progress(f"{op}  [{label}]")
        with _error_state(served, operands, bool(fields.get("flags"))):
            outcome = session.run(command, served, progress)
        if not (report / "summary.csv").exists():
            if progress.has_begun:  # the rest is about resuming
                raise RuntimeError("lastbit could not finish: "
                                   + outcome.errors.partition("; the work")[0])
            raise ValueError(in_python_terms(outcome.errors))
        add_facts(report, libraries=versions(),
                  device=operands.library.name_device(operands.device))
        stored, text = Replays(request, operands, whole, served).put_into(
            Stored.read(report), _console_text(outcome))
        if out is not None:
            stored.write(report)
        text = _publish(session, report, out, text)
        result = read_result(stored, operands, served, whole, remake,
                             outcome.status == 0, text)
    if result.verdict in ("error", "crash", "timeout"):
        unjudged = Unjudged(text)
        unjudged.result = result
        raise unjudged
    if outcome.status == BROKEN and "baseline" in outcome.errors:
        raise ValueError(text + (
            "\nA row is known by its `name` and `label`; the label is the "
            "function's name by default." if "new" in outcome.errors else ""))
    return result


class Unjudged(RuntimeError):
    """A check's row ended in an error. `result` has that row."""

    result: Result


class _Taken(Exception):
    """Ends a run at its first call, whose arrays are the args."""


def _inputs_of(request: Request, op: str, dtype: Any, inputs: Any,
               fields: dict[str, Any], family: str,
               sizes: str) -> tuple[Any, ...] | None:
    """Those of one call, whose values do not depend on the others."""
    def take(*arrays: Any) -> None:
        raise _Taken(*arrays)

    try:
        _measure(request, op, take, dtype, inputs, {
            **fields, "families": family or None, "sizes": sizes or None,
            "jobs": 1, "out": None, "baseline": None})
    except _Taken as taken:
        return taken.args
    return None


def reference(op: str, *inputs: Any, dtype: Any = None, **fields: Any) -> Any:
    """The correctly rounded results for these arrays, which may broadcast.

    They come as an array of the first input's library, on its device, and of
    its type unless `to` gives another. `fields` are those that say what the
    op computes, such as `to`, `mode`, `alpha` and `axis`. `dtype` names the
    type of inputs that hold bits as unsigned integers. An op with several
    outputs gives a tuple. ValueError means a bad argument, or a formula's
    value that cannot be decided.
    """
    arrays = _listed(inputs[0] if len(inputs) == 1 else inputs)
    if not arrays:
        raise ValueError("inputs has no array")
    if dtype is not None:  # its library has no say
        dtype = names_of(dtype)
    with open_session() as session:
        operands = _operands(session, op, dtype, arrays, [], fields)
        if "reversed" in operands.traits:
            raise ValueError("an unpack's right result is the matrix itself")
        export = session.folder / "export"
        session.run(_command(session, op, operands, fields, [
            "--served=reference", "--golden", f"--out={export}",
            *_save(session, operands, arrays, {})])).require_success()
        with open(export / "manifest.csv", encoding="utf-8") as file:
            calls = list(csv.DictReader(file))
        if any(it["want_status"] != "ok" for it in calls):
            raise ValueError(f"{op} has no result for some of these inputs, "
                             "as in a division of integers by zero")
        shapes: list[Shape | None] = (
            [*operands.shapes] or [operands.result_shape(arrays)] * len(calls))
        shapes = [None if operands.is_laid_out(i) else it
                  for i, it in enumerate(shapes)]
        results = tuple(
            operands.library.wrap(
                numpy.fromfile(export / call["golden"], it.type.storage)
                .reshape(-1 if shape is None else shape), it.dtype,
                operands.device)
            for call, it, shape in zip(calls, operands.outputs.values(),
                                       shapes))
    return results if len(results) > 1 else results[0]


def _operands(session: Session, op: str, dtype: Any, arrays: list[Any],
              results: list[Any], fields: dict[str, Any]) -> Operands:
    """Only the program knows what outputs an op has."""
    if any(dtype_name(it, "a result").endswith(PAIRS) for it in results):
        fields["packed"] = True
    operands = Operands(session.vocabulary, dtype, arrays, fields,
                        op == "scaled_matmul")
    outcome = session.run(_command(session, op, operands, fields, [
        "--served=describe", "--describe", *operands.shape_flags()]))
    outcome.require_success()
    operands.settle(outcome.output, results)
    return operands


def _listed(inputs: Any) -> list[Any]:
    if isinstance(inputs, (list, tuple)) and not inputs:
        raise ValueError("inputs has no array")
    return (list(inputs) if isinstance(inputs, (list, tuple)) else
            [] if inputs is None else [inputs])


def _label_of(kernel: Any) -> str:
    if not callable(kernel):
        return "results"
    kernel = getattr(kernel, "func", kernel)  # of a functools.partial
    return str(getattr(kernel, "__name__", type(kernel).__name__))


def _error_state(kernel: Kernel | None, operands: Operands,
                 judges_flags: bool) -> contextlib.AbstractContextManager[Any]:
    """A sweep overflows on purpose, so NumPy must not warn of that."""
    if not judges_flags:
        return numpy.errstate(all="ignore")
    if not kernel or operands.library is not NUMPY:
        raise ValueError("flags are judged only for a function of NumPy's "
                         "arrays, since nothing else reports them")
    return numpy.errstate(all="call", call=kernel.note_flag)


def _baseline_flags(baseline: Any, out: str | None) -> list[str]:
    """The program writes elsewhere, so it cannot see that they are one."""
    with contextlib.suppress(OSError, TypeError, ValueError):
        if out and os.path.samefile(baseline, out):
            return ["--replaces-baseline"]
    return []


def _command(session: Session, op: str, operands: Operands,
             fields: dict[str, Any], flags: list[str]) -> list[str]:
    if not isinstance(op, str):
        raise ValueError(f"op must be a name or a formula, not {op!r}")
    return ["check", *operands.flags(op),
            *as_flags(session.vocabulary, fields), *flags, "--", op]


def _result_bits(operands: Operands, reader: Reader, arrays: list[Any],
                 results: list[Any]) -> dict[str, Bits]:
    """Those of a kernel that is arrays, by their names in messages."""
    found = {}
    for i, ((output, operand), it) in enumerate(zip(operands.outputs.items(),
                                                    results)):
        name = "results" + f" {output}" * (len(results) > 1)
        if operands.is_laid_out(i):  # the program checks its size
            found[name] = reader.held(it, operand, f"the array of {name}")
            continue
        found[name] = bits = (
            reader.bits(it, operand, f"the array of {name}",
                        operands.shapes[i], [(*x.shape,) for x in arrays])
            if operands.shapes else
            operands.widened(operand.bits(it, name), arrays))
        shape = operands.result_shape(arrays)
        if shape is not None and bits.shape != shape:
            raise ValueError("the array of results has the shape "
                             f"{bits.shape}, not {shape}")
    return found


def _save(session: Session, operands: Operands, arrays: list[Any],
          results: dict[str, Bits]) -> list[str]:
    """Writes the arrays for the program, and returns the flags for them."""
    files = [("--input", f"input {i}", operands.input_bits(it, i))
             for i, it in enumerate(arrays)]
    files += [("--output", name, bits) for name, bits in results.items()]
    flags = []
    for flag, name, bits in files:
        if not bits.size:
            raise ValueError(f"{name} is empty")
        path = session.folder / f"{name}.npy"
        numpy.save(path, numpy.asarray(bits, order="C"))
        flags.append(f"{flag}={path}")
    return flags


def _console_text(outcome: Outcome) -> str:
    """Less its last line, which names a folder of the session's."""
    lines = outcome.output.splitlines()[:-1]
    return "\n".join(lines + [outcome.errors] * (outcome.status == BROKEN)
                     ).replace(" in ranges.csv", " in result.ranges")


def _publish(session: Session, report: Path, out: str | None,
             text: str) -> str:
    """Writes the report to `out`, if there is one, and adds that to `text`."""
    if out is None:
        return re.sub(r"\n +the report keeps the call as \S+", "", text)
    drawing = write_into(session, out, ["report", str(report)])
    if drawing.status == BROKEN:  # the verdict must not be lost
        raise ValueError(f"{drawing.errors}\n{text}")
    return "\n".join([text, *drawing.errors.splitlines(),
                      drawing.output.splitlines()[-1]])
