"""The types and case fields that the program says it has."""
import difflib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import NDArray

from ._floats import from_bits

Value = float | int | complex
Bits = NDArray[Any]  # an array in its type's storage


@dataclass(frozen=True)
class Type:
    """One of lastbit's types."""

    names: tuple[str, ...]  # lastbit's own comes first
    storage: "numpy.dtype[Any]"  # unsigned integers, if NumPy lacks the type
    values: tuple[str, ...]  # of a small float: by its bits, as hex floats

    @property
    def name(self) -> str:
        """As reports have it."""
        return self.names[0]

    @property
    def is_nibble(self) -> bool:
        """Whether two values can be packed in a byte."""
        return len(self.values) == 16

    @property
    def is_complex(self) -> bool:
        """Whether a report has two words for each value."""
        return self.name.startswith("c")

    @property
    def is_integer(self) -> bool:
        """A bool is one too."""
        return bool(re.fullmatch(r"[iu]\d+|bool", self.name))

    def is_held_in(self, dtype: str) -> bool:
        """Whether NumPy lacks it, and that dtype is an integer of its size."""
        lacks = self.storage.kind == "u" and not self.name.startswith("u")
        return dtype == self.storage.name or (
            lacks and "u" + dtype == self.storage.name)

    def decode(self, words: list[str]) -> Value:
        """Takes one value's bits off the front of a report's words."""
        if self.is_complex:
            part = Type(("",), numpy.dtype(f"f{self.storage.itemsize // 2}"),
                        ())
            return complex(part.decode(words), part.decode(words))
        word = words.pop(0)
        if word == "nan":
            return math.nan
        bits = int(word, 16)
        if self.values:
            return (float.fromhex(self.values[bits])
                    if bits < len(self.values) else math.nan)
        return from_bits(bits, "bfloat16" if self.name == "bf16" else
                         self.storage.name)

    def encode(self, number: float) -> Bits | None:
        """As an array of no axes. None unless a real type holds it exactly."""
        with numpy.errstate(all="ignore"):
            near: Any = numpy.array(number).astype(
                "f4" if self.name == "bf16" else self.storage)
        bits = int(near.view(f"u{near.itemsize}"))
        for it in (range(len(self.values)) if self.values else
                   [bits >> 8 * (near.itemsize - self.storage.itemsize)]):
            value = self.decode([hex(it)])
            if value == number or (value != value and number != number):
                return numpy.array(it, f"u{self.storage.itemsize}").view(
                    self.storage)
        return None


def unknown(what: str, name: str, known: Iterable[str]) -> ValueError:
    """The error for a misspelt name."""
    near = difflib.get_close_matches(name, list(known), 1, 0.75)
    return ValueError(f'unknown {what} "{name}"'
                      + (f' (did you mean "{near[0]}"?)' if near else ""))


class Vocabulary:
    """What the program's greeting lists."""

    def __init__(self, greeting: str) -> None:
        self.types: dict[str, Type] = {}
        self.is_switch: dict[str, bool] = {}  # for each field
        self.terms: list[str] = []  # the fields that a kernel is held to
        self.converters: list[str] = []  # the ops that must be given `to`
        # Those that have so many inputs only if each one's type is listed.
        self.optional: list[tuple[str, int]] = []
        for line in greeting.splitlines()[1:]:
            head, _, values = line.partition("=")
            kind, first, *names = head.split()
            if kind == "type":
                self.types.update(dict.fromkeys(names, Type(
                    tuple(names), numpy.dtype(first), tuple(values.split()))))
            elif kind == "converts":
                self.converters.append(first)
            elif kind == "optional":
                self.optional.append((first, int(*names)))
            else:
                self.is_switch[first] = kind == "switch"
                self.terms += [first] if "term" in names else []

    def type_named(self, name: str) -> Type:
        """Takes the spellings that the command line takes."""
        bare = re.sub(r"^(torch\.|ml_dtypes\.|dt_|acl_)", "", name.lower())
        if bare not in self.types:
            raise unknown("type", name, self.types)
        return self.types[bare]
