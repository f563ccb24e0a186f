"""Writes a caller's objects as Python that works where it called from."""
import ast
import functools
import inspect
import linecache
import math
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy

from ._libraries import JAX, TORCH, library_of_array, library_of_dtype

ENTRIES = ("check", "measure", "check_grad", "measure_grad")
# Their functions often do not know their public homes.
HOMES = ("numpy", "ml_dtypes", "scipy.special", "torch", "torch.special",
         "torch.nn.functional", "jax.numpy", "jax.nn", "jax.scipy.special")


@functools.lru_cache(maxsize=16)
def _parse(source: str) -> list[ast.Call | ast.Lambda]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return []
    return [it for it in ast.walk(tree) if isinstance(it, ast.Lambda)
            or isinstance(it, ast.Call) and getattr(
                it.func, "attr", getattr(it.func, "id", "")) in ENTRIES]


def _nodes(file: str) -> list[ast.Call | ast.Lambda]:
    return _parse("".join(linecache.getlines(file)))


def _name_in(names: Mapping[str, Any], value: Any) -> str:
    return next((name for name, it in list(names.items()) if it is value
                 and name.isidentifier() and name.strip("_0123456789")), "")


@dataclass(frozen=True)
class Written:
    """A function that was made from a text, which names whole modules."""

    text: str
    function: Any

    def __call__(self, *arrays: Any) -> Any:
        return self.function(*arrays)


class Speller:
    """For the nearest caller outside this package."""

    def __init__(self) -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == (
                __package__):
            frame = frame.f_back
        self.file, self.line = frame.f_code.co_filename, frame.f_lineno
        self._globals = frame.f_globals
        self._imports: set[str] = set()

    def statement(self, expression: str) -> str:
        """After the imports that it needs, and that the caller lacks."""
        needed = sorted(it for it in self._imports if f"{it}." in expression)
        is_wide = "jax" in needed and sys.modules["jax"].config.jax_enable_x64
        return (f"import {', '.join(needed)}; " * bool(needed)
                + "jax.config.update('jax_enable_x64', True); " * is_wide
                + expression)

    def module(self, name: str) -> str:
        """By the caller's own name for it, such as np."""
        parent, _, last = name.rpartition(".")
        if name in sys.modules and (
                found := _name_in(self._globals, sys.modules[name])):
            return found
        if parent and not parent.startswith("scipy"):
            return f"{self.module(parent)}.{last}"
        self._imports.add(name)
        return name

    def argument(self, keyword: str, position: int | None = None) -> str:
        """As the caller wrote it; "" if that cannot be told."""
        found = [
            value for it in _nodes(self.file) if isinstance(it, ast.Call)
            and it.lineno <= self.line <= (it.end_lineno or 0)
            for value in [*(k.value for k in it.keywords if k.arg == keyword),
                          *(it.args[position:position + 1] if position
                            else [])]]
        is_plain = len(found) == 1 and not isinstance(found[0], ast.Starred)
        return ast.unparse(found[0]) if is_plain else ""

    def function(self, function: Any) -> str:
        """A name that outlasts the test is best. "" if there is none."""
        if found := _name_in(self._globals, function):
            return found
        if isinstance(function, Written):
            self._imports.update(re.findall(
                r"\b(numpy|scipy\.special|torch|jax)\.", function.text)[:1])
            return function.text
        if isinstance(function, functools.partial):
            inner = self.function(function.func)
            return inner and self.call(
                self.module("functools") + ".partial",
                [inner, *map(self.value, function.args)], function.keywords)
        name = str(getattr(function, "__name__", ""))
        for home in (*HOMES, getattr(function, "__module__", None)):
            short = name.removeprefix("special_")  # as PyTorch has them
            if home and sys.modules.get(home) and vars(sys.modules[home]).get(
                    short) is function:
                return f"{self.module(home)}.{short}"
        if not inspect.isfunction(function) or name != "<lambda>":
            return ""
        code = function.__code__
        found_lambdas = [
            it for it in _nodes(code.co_filename) if isinstance(it, ast.Lambda)
            and it.lineno == code.co_firstlineno]
        return ast.unparse(found_lambdas[0]) if len(found_lambdas) == 1 else ""

    def call(self, function: str, words: list[str],
             keywords: Mapping[str, Any]) -> str:
        """`words` are spelled already."""
        function = f"({function})" if " " in function.partition("(")[0] else (
            function)
        return function + "(" + ", ".join([*words, *(
            f"{key}={self.value(it)}" for key, it in keywords.items())]) + ")"

    def value(self, value: Any) -> str:
        """Of a field or a dtype."""
        if isinstance(value, numpy.ndarray) and value.size <= 64:
            value = value.tolist()
        if isinstance(value, numpy.generic):
            value = value.item()
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{key!r}: {self.value(it)}"
                                   for key, it in value.items()) + "}"
        if isinstance(value, (list, tuple)):
            return self.several([self.value(it) for it in value])
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or isinstance(value, (str, int, float, range)):
            return repr(value)
        if library_of_array(value):
            return _name_in(self._globals, value) or "..."
        library = library_of_dtype(value)
        if not isinstance(value, (type, numpy.dtype)) and "dtype" != type(
                value).__name__:
            return repr(str(value))  # such as a device
        return self.dtype(library, library.name_of(value))

    def several(self, words: list[str]) -> str:
        """As a tuple."""
        return "(" + ", ".join(words) + "," * (len(words) == 1) + ")"

    def home(self, library: Any) -> str:
        """The module that makes the library's arrays."""
        return self.module({TORCH: "torch", JAX: "jax.numpy"}.get(library,
                                                                  "numpy"))

    def dtype(self, library: Any, name: str) -> str:
        """One of the library's, by its name."""
        if library not in (TORCH, JAX) and name not in (*vars(numpy), "bool"):
            return f"{self.module('ml_dtypes')}.{name}"
        return f"{self.home(library)}.{name}" + "_" * (
            name == "bool" and library is not TORCH)
