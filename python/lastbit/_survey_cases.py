"""The cases of a survey, from survey.csv, and how a library meets one.

A line of that file has an op, its group, and any field and sizes of its own.
`gradient` is empty unless that is judged too; over rows it has the lengths for
it. A library's cell has a function, or an expression in the inputs x, y and z.
"""
import csv
import fnmatch
import importlib
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

from ._api import Unjudged, measure
from ._calls import NoResults
from ._gradients import measure_grad
from ._libraries import JAX, NUMPY, TORCH
from ._result import Result
from ._spelling import Written

# Whose arrays each library takes, and the module that loads all it needs.
LIBRARIES = {"numpy": (NUMPY, "numpy"), "scipy": (NUMPY, "scipy.special"),
             "torch": (TORCH, "torch"), "jax": (JAX, "jax.scipy.special")}
# Each type's dtype, the ULP past which an error is gross, and the ULP of 1.
TYPES = {"f16": ("float16", 8, "2^-10"), "bf16": ("bfloat16", 4, "2^-7"),
         "f32": ("float32", 100, "2^-23"), "f64": ("float64", 100, "2^-52")}
# Words that say that a library lacks an op or a type.
LACKING = re.compile(
    "not implemented|not support|unsupported|has the dtype|has no attribute"
    "|not understood|no loop", re.IGNORECASE)


def _pairs(text: str) -> dict[str, str]:
    return dict(it.split("=") for it in text.split())


@dataclass(frozen=True)
class Case:
    """An op or its gradient, in one type."""

    line: dict[str, str]
    type: str
    is_gradient: bool

    @property
    def name(self) -> str:
        """Such as math/exp/f16."""
        group = "gradient" if self.is_gradient else self.line["group"]
        to = _pairs(self.line["fields"]).get("to")
        return f"{group}/{self.line['op']}{f'_{to}' * bool(to)}/{self.type}"

    def matches(self, pattern: str) -> bool:
        """Whether it is a glob for some neighbouring parts of the name."""
        return fnmatch.fnmatchcase(f"/{self.name}/", f"*/{pattern}/*")

    def is_in(self, library: str) -> bool:
        """Whether that has the op in any type."""
        return bool(self.line[library]) and not (
            self.is_gradient and LIBRARIES[library][0] is NUMPY)

    def fields(self, flushes: bool, inputs: dict[str, Any]) -> dict[str, Any]:
        """Only a gross error fails, or a special. Rows have their band."""
        group, (_, ulps, unit) = self.line["group"], TYPES[self.type]
        fields: dict[str, Any] = {"name": self.name,
                                  **_pairs(self.line["fields"])}
        if group == "rows":
            sizes = _pairs(self.line["sizes"] + " "
                           + self.line["gradient"] * self.is_gradient)
            return {**fields, "sizes": {
                key: [*map(int, re.split("[,x]", it))]
                for key, it in sizes.items()} or None}
        if group != "rounding":
            fields["max_ulp"] = ulps
        # A search would climb this bound, and not the error in ULP.
        if not inputs["search"] and (self.is_gradient
                                     or group == "activation"):
            fields["max_abs"] = f"{ulps} * {unit}"
        # f16 is computed in f32, where its subnormals are normal.
        flushes = flushes and self.type != "f16"
        return {**fields, **inputs, "repeats": False, "contract": {
            "zero_sign": "any", **({"flush": "both"} if flushes else {})}}


def cases(types: Sequence[str]) -> Iterator[Case]:
    """The ops, and then their gradients."""
    with open(Path(__file__).with_name("survey.csv"), encoding="utf-8",
              newline="") as file:
        lines = list(csv.DictReader(file))
    for is_gradient in (False, True):
        yield from (Case(line, it, is_gradient) for line in lines
                    for it in types if line["fields"] != f"to={it}"
                    and (line["gradient"] or not is_gradient))


class Surveyed:
    """A library, which is imported, on its device."""

    def __init__(self, name: str, device: str) -> None:
        self.name = name
        self._arrays, module = LIBRARIES[name]
        try:
            importlib.import_module(module)
        except ImportError as error:
            raise ValueError(f"{name} cannot be imported: {error}") from None
        self._module = sys.modules[name]
        self._device = "cpu" if self._arrays is NUMPY else device
        try:
            found = self._arrays.find_device(self._device, None)
        except ValueError as error:
            raise ValueError(f"{name} cannot use {error}") from None
        self.title = (f"{name} {self._module.__version__} on "
                      + self._arrays.name_device(found))
        self.flushes = self._arrays is JAX and not JAX.is_remote(found)

    def function(self, line: dict[str, str]) -> Any:
        """That of its cell. A ufunc stays one, as it is called in place."""
        text = line[self.name]
        if inputs := sorted({*re.findall(r"\b[xyz]\b", text)}):
            text = f"lambda {', '.join(inputs)}: {text}"
        # The CPU refuses to compile attention in f16.
        if self._arrays is JAX and line["group"] == "rows" and (
                "attention" not in text):
            text = f"jax.jit({text})"
        found = eval(text, {self.name: self._module})
        is_ufunc = isinstance(found, numpy.ufunc)
        return found if is_ufunc else Written(text, found)

    def measure(self, case: Case, inputs: dict[str, Any]) -> Result:
        """What the library raises ends only this case's rows."""
        held = TYPES[case.type][0]
        dtype = self._arrays.dtype_named(held)
        if self._arrays is JAX:
            self._module.config.update("jax_enable_x64", case.type == "f64")
            dtype = getattr(self._module.numpy, held)
        fields = case.fields(self.flushes, inputs)
        if self._arrays is not NUMPY:
            fields["device"] = self._device
        entry: Callable[..., Result] = measure
        if case.is_gradient:
            entry = measure_grad

        def judge(function: Any) -> Result:
            try:
                return entry(case.line["op"], function,
                             case.type if dtype is None else dtype,
                             label=self.name, **fields)
            except Unjudged as unjudged:
                return unjudged.result

        try:
            if dtype is None:
                raise NotImplementedError(f"NumPy needs ml_dtypes for {held}")
            return judge(self.function(case.line))
        except Exception as error:
            reason = re.split(r"\n|\. ", str(error).strip())[0] or repr(error)
            is_skip = (isinstance(error, NotImplementedError)
                       or bool(LACKING.search(str(error))))

        def decline(*_: Any) -> None:
            raise NoResults(reason, is_skip)

        return judge(decline)
