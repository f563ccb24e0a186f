"""check_grad and measure_grad, which check a formula of derivatives."""
import functools
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy

from ._api import _command, _judge, _listed, _request, _required, _watched
from ._autograd import Function, autograd_of
from ._libraries import Library, library_of_array
from ._operands import Operands, dtype_name
from ._replay import Request
from ._result import Result
from ._session import open_session
from ._types import unknown

__tracebackhide__ = True
MOST_ROWS, MOST_NAME = 4, 900


def check_grad(op: str, function: Function, dtype: Any = None, *,
               inputs: Any = None, wrt: str | Sequence[str] | None = None,
               **fields: Any) -> Result:
    """Judges the gradients of a PyTorch or JAX function, as `check` does.

    Args:
        op: What the function itself computes, as a name or a formula.
        function: Its library differentiates it, in reverse mode.
        wrt: The names of the inputs to differentiate by. The default is every
            float input. Each gets a row, such as `dx` for `x`.
        dtype, inputs, **fields: As for `check`. The terms are the gradients'.

    Raises:
        ValueError: As for `check`, or the library cannot differentiate the
            function, or an input in `wrt` is an integer.
    """
    request = _request(op, function, dtype, inputs, {**fields, "wrt": wrt})
    return _required(request, functools.partial(_judge_grad, request, fields))


def measure_grad(op: str, function: Function, dtype: Any = None, *,
                 inputs: Any = None, wrt: str | Sequence[str] | None = None,
                 **fields: Any) -> Result:
    """Judges as `check_grad` does, but returns a failure as a Result."""
    request = _request(op, function, dtype, inputs, {**fields, "wrt": wrt})
    return _watched(request, functools.partial(_judge_grad, request, fields))


def _judge_grad(request: Request, fields: dict[str, Any]) -> Result:
    if not callable(request.kernel):
        raise ValueError("a gradient needs a function; for an array of "
                         'results, check an op such as "gelu_backward"')
    arrays = _listed(request.inputs)
    forward = _Forward.of(request.op, request.dtype, arrays, fields)
    chosen = forward.choose(request.fields["wrt"])
    request.gradient_inputs = len(forward.inputs)
    request.is_plain_vjp = (len(chosen) == len(forward.inputs)
                            and not forward.draws)
    kernel = _Backward(request, forward, chosen)
    summed = forward.summed(arrays, fields.get("axis"))
    formula, rows = forward.gradient(chosen, summed)
    fields["name"] = fields.get("name") or forward.case[:MOST_NAME]
    if len(rows) == 1:
        fields["name"] += f":{rows[0]}"
        if list(fields.get("outputs") or ()) == rows:
            fields.update(fields.pop("outputs")[rows[0]])
    dtypes = [forward.dtype(i) for i in range(len(forward.inputs))]
    fields["to"] = [dtypes[i] for i in chosen]
    if forward.draws:
        dtypes += [forward.dtype(it) for it in forward.float_outputs]
        if arrays:
            arrays = kernel.complete(arrays, summed, fields.pop("seed", None))
        if numpy.ndim(fields.get("range", 0)) == 2:
            fields["range"] = [*fields["range"],
                               *[(-1, 1)] * len(forward.float_outputs)]
    return _judge(request, formula, kernel, dtypes, arrays or None, fields)


def _split(outputs: str) -> list[str]:
    """At the commas that are in no brackets."""
    depths = itertools.accumulate((it == "(") - (it == ")") for it in outputs)
    return [it.strip() for it in "".join(
        "\0" if it == "," and not depth else it
        for it, depth in zip(outputs, depths)).split("\0")]


@dataclass
class _Forward:
    """The function's own op, with its formula in parts."""

    operands: Operands
    case: str
    facts: dict[str, str]
    inputs: list[str]
    definitions: str
    outputs: list[str]

    @staticmethod
    def of(op: str, dtype: Any, arrays: list[Any],
           fields: dict[str, Any]) -> "_Forward":
        """Takes the fields that are about this op, and not its gradient."""
        with open_session() as session:
            own = {key: value for key, value in fields.items()
                   if key not in ("label", "out", "outputs")}
            operands = Operands(session.vocabulary, dtype, arrays, own)
            outcome = session.run(_command(session, op, operands, own, [
                "--served=describe", "--describe", "--definition",
                *operands.shape_flags()]))
        outcome.require_success()
        description, _, definition = outcome.output.partition("\n\n")
        operands.settle(description, [])
        case, words, formula = definition.split("\n", 2)
        facts = dict(it.split("=") for it in words.split())
        for key in ("type", "is_causal"):  # the formula shows the second
            fields.pop(key, None)
        if fields.pop(facts["parameter"], None) is not None:
            name = op.removesuffix("_backward").replace("attention", "scores")
            formula = re.sub(rf"\b({name}\(.*?)\)",
                             rf"\1, {facts['constant']})", formula)
        if facts["matrices"] == "1" and isinstance(fields.get("sizes"), dict):
            letters = dict(zip(dict.fromkeys(re.findall(
                "[a-z]", facts["signature"])), "mknpqrst"))  # a formula's
            fields["sizes"] = {letters.get(key, key): value
                               for key, value in fields["sizes"].items()}
        head, _, body = formula.rpartition("->")
        definitions, end, outputs = body.rpartition(";")
        names = re.findall(r"\w+", head) or list("xyz"[:int(facts["inputs"])])
        return _Forward(operands, case, facts, names, definitions + end,
                        _split(outputs))

    @property
    def has_band(self) -> bool:
        """Whether it works over rows or matrices."""
        return "band" in self.operands.traits

    @property
    def has_matrices(self) -> bool:
        """Otherwise an op with a band works over rows."""
        return self.facts["matrices"] == "1"

    @property
    def float_outputs(self) -> list[str]:
        """By their names."""
        return [name for name, it in self.operands.outputs.items()
                if not it.type.is_integer]

    @property
    def draws(self) -> bool:
        """Whether the outputs' gradients are further inputs of the check."""
        return self.has_band or len(self.outputs) > 1

    def summed(self, arrays: list[Any], axis: Any) -> set[int]:
        """The inputs that are one row for all the others, as a weight is."""
        if not self.has_band or self.has_matrices:
            return set()
        rank = len(axis.split(",")) if isinstance(axis, str) else numpy.size(
            axis)
        return {i for i in range(len(self.inputs)) if (
            arrays[i].ndim == rank < max(it.ndim for it in arrays) if arrays
            else int(self.facts["weights"]) >> i & 1)}

    def dtype(self, operand: int | str) -> Any:
        """Of an input by its index, or of an output by its name."""
        it = (self.operands.input(operand) if isinstance(operand, int) else
              self.operands.outputs[operand])
        if it.dtype not in it.names:  # the library lacks it
            return it.type.name
        return autograd_of(self.operands.library).dtype(it.dtype)

    def choose(self, wrt: str | Sequence[str] | None) -> list[int]:
        """The inputs to differentiate by."""
        floats = [name for i, name in enumerate(self.inputs)
                  if not self.operands.input(i).type.is_integer]
        names = ((floats or self.inputs) if wrt is None else
                 [wrt] if isinstance(wrt, str) else list(wrt))
        for name in names:
            if name not in self.inputs:
                raise unknown("input", str(name), self.inputs)
            if name not in floats:
                raise ValueError(f"the input {name} is an integer, so there "
                                 "is no derivative by it")
        if not self.float_outputs:
            raise ValueError("the op's result is an integer, so it has no "
                             "derivative")
        if not 0 < len(set(names)) <= MOST_ROWS:
            raise ValueError(f"a check has 1 to {MOST_ROWS} gradients; choose "
                             f"among {', '.join(floats)} with wrt")
        return [i for i, name in enumerate(self.inputs) if name in names]

    def gradient(self, chosen: list[int],
                 summed: set[int]) -> tuple[str, list[str]]:
        """The formula of the gradients, and the names of its outputs."""
        taken = set(re.findall(r"\w+", " ".join(
            [*self.inputs, self.definitions, *self.outputs])))

        def fresh(name: str) -> str:
            return fresh(name + "_") if name in taken else name

        head, body, f = list(self.inputs), self.definitions, self.outputs[0]
        if self.draws:
            terms = {fresh("grad" + f"_{name}" * (len(self.outputs) > 1)): text
                     for name, text in zip(self.operands.outputs, self.outputs)
                     if name in self.float_outputs}
            head += terms
            f = " + ".join(f"{name}*({text})" for name, text in terms.items())
        if len(chosen) > 1:
            body += f" {fresh('f')} = {f};"
            f = fresh("f")
        rows = [fresh("d" + self.inputs[i]) for i in chosen]
        for row, i in zip(rows, chosen):
            slope = f"d({f}, {self.inputs[i]})"
            slope = f"batch_sum({slope})" if i in summed else slope
            body += f" {row} = {slope};"
        return f"({', '.join(head)}) ->{body} {', '.join(rows)}", rows


class _Backward:
    """The kernel that is checked: it gives the function's gradients.

    Unless it is drawn, the gradient of an output is 1 or -1, and the results
    are divided by it again. Near 1, where no step should leave the range and
    so the scaling is exact, it is 4 or -4. So a backward pass fails that
    ignores it, or takes only its sign.
    """

    def __init__(self, request: Request, forward: _Forward,
                 chosen: list[int]) -> None:
        self._request = request
        self._function, self._label = request.kernel, request.label
        self._forward, self._chosen = forward, chosen
        self._library: Library = forward.operands.library
        self._autograd = autograd_of(self._library)

    def complete(self, arrays: list[Any], summed: set[int],
                 seed: Any) -> list[Any]:
        """The given inputs, and a normal draw for each output's gradient."""
        forward, operands = self._forward, self._forward.operands
        arrays = list(operands.copies(arrays))
        if forward.has_band and not forward.has_matrices:
            rows = [i for i in range(len(arrays)) if i not in summed
                    and not operands.input(i).type.is_integer]
            for i, it in zip(rows, self._spread([arrays[i] for i in rows])):
                arrays[i] = it
        shapes = operands.shapes or [
            operands.result_shape(arrays) or ()] * len(operands.outputs)
        random = numpy.random.default_rng(int(seed or 0))
        return arrays + [
            self._autograd.like(
                random.standard_normal(shape),
                self._library.wrap(numpy.zeros(1, it.type.storage), it.dtype,
                                   operands.device))
            for it, shape in zip(operands.outputs.values(), shapes)
            if not it.type.is_integer]

    def __call__(self, *given: Any) -> Any:
        autograd = self._autograd
        if self._forward.has_matrices:
            gradients = self._by_items(given)
        elif self._forward.has_band:
            gradients = self._differentiate(*given)
        elif self._forward.draws:
            gradients = autograd.run(self._differentiate, self._spread(given))
        else:
            gradients = self._by_elements(self._spread(given))
        return tuple(gradients) if len(gradients) > 1 else gradients[0]

    def _by_elements(self, arrays: list[Any]) -> Sequence[Any]:
        autograd = self._autograd
        signs = autograd.signs(arrays[self._chosen[0]])

        def pull(given: list[Any], size: int) -> list[Any]:
            outer, back = (autograd.like(autograd.host(signs) * it, signs)
                           for it in (size, 1 / size))
            return [autograd.times(it, back) for it in autograd.run(
                self._differentiate, [*given, outer])]

        def is_within(array: Any, factor: int) -> Any:
            size = abs(autograd.host(array))
            return (size >= 1 / factor) & (size <= factor)

        def note_any_change(old: Any, new: Any) -> None:
            if new is not old:
                old, new = autograd.host(old), autograd.host(new)
                if ((old != new) & (old == old)).any():
                    self._request.is_plain_vjp = False

        kept = [autograd.keep(it) for it in arrays]
        gradients = pull(arrays, 1)
        near_one: Any = True
        for i in self._chosen:
            near_one = near_one & is_within(kept[i], 4)
            note_any_change(kept[i], arrays[i])
        if near_one.any():
            for i, again in enumerate(pull(kept, 4)):
                first = gradients[i]
                gradients[i] = autograd.where(
                    near_one & is_within(first, 64)
                    & (abs(autograd.host(again)) < numpy.inf), again, first)
                note_any_change(first, gradients[i])
        return gradients

    def _by_items(self, given: Sequence[Any]) -> Sequence[Any]:
        """Autograd would sum the gradient of what several matrices share."""
        lead = numpy.broadcast_shapes(*[tuple(it.shape[:-2]) for it in given])
        if all(tuple(given[i].shape[:-2]) == lead for i in self._chosen):
            return self._differentiate(*given)
        given = [self._library.expand(it, (*lead, *it.shape[-2:]))
                 for it in given]
        items = [self._differentiate(*[it[index] for it in given])
                 for index in numpy.ndindex(*lead)]
        return [self._autograd.stack(it).reshape(*lead, *it[0].shape)
                for it in zip(*items)]

    def _spread(self, arrays: Sequence[Any]) -> list[Any]:
        """Autograd would sum the gradient of an input that broadcasts."""
        shape = numpy.broadcast_shapes(*[tuple(it.shape) for it in arrays])
        return [it if tuple(it.shape) == shape else
                self._library.expand(it, shape) for it in arrays]

    def _floats(self, result: Any) -> list[Any]:
        """The outputs that have gradients."""
        outputs = self._forward.operands.outputs
        if isinstance(result, tuple) and hasattr(result, "values"):
            result = result.values  # as from torch.max
        results = result if isinstance(result, (tuple, list)) else [result]
        if len(results) != len(outputs):
            raise ValueError(f"{self._label} gives {len(results)} results, "
                             f"where the op has {len(outputs)}")
        floats = [it for name, it in zip(outputs, results)
                  if name in self._forward.float_outputs]
        for it in floats:
            dtype = dtype_name(it, f"the result of {self._label}")
            if (library_of_array(it) is not self._library
                    or "float" not in dtype):
                raise self._refusal(
                    f"its result is a {type(it).__name__} of {dtype}")
        return floats

    def _differentiate(self, *arrays: Any) -> Sequence[Any]:
        """Takes the inputs, and then the outputs' gradients.

        What the function raises without autograd too is its own fault.
        """
        count = len(self._forward.inputs)
        arguments, outer = arrays[:count], arrays[count:]

        def call(*values: Any) -> list[Any]:
            result = self._function(*values)
            self._request.is_plain_vjp &= all(
                getattr(result, key, None) == getattr(outer[0], key)
                for key in ("dtype", "shape"))
            return self._floats(result)

        try:
            gradients = self._autograd.pull(call, arguments, self._chosen,
                                            outer)
        except (RuntimeError, TypeError, ValueError) as error:
            floats = self._floats(self._function(*arguments))
            for it, its in zip(floats, outer):
                if it.squeeze().shape != its.squeeze().shape:
                    raise ValueError(
                        f"the result of {self._label} has the shape "
                        f"{(*it.shape,)}, not {(*its.shape,)}") from None
            raise self._refusal(str(error).partition("\n")[0]) from error
        for i, it in zip(self._chosen, gradients):
            if it is None:
                raise self._refusal("it gives no gradient for "
                                    + self._forward.inputs[i])
        return gradients

    def _refusal(self, reason: str) -> ValueError:
        return ValueError(f"{self._autograd.name} cannot differentiate "
                          f"{self._label}: {reason}")
