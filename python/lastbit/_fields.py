"""Writes a case's fields as the program's flags, which it then checks."""
import functools
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy

from ._floats import from_scalar, to_text
from ._libraries import library_of_dtype
from ._types import Vocabulary, unknown

__tracebackhide__ = True
OF_THE_RUN = ["range", "samples", "seed", "jobs", "batch", "oracle", "name",
              "baseline", "slack", "search"]
OF_THE_PACKAGE = ["device", "label", "out", "outputs"]
REFUSED = {
    "call": "it is about buffers, and a Python function makes its own",
    "level": "choose among tests with pytest's marks",
    "status": "a Python function returns no status",
    "timeout": "a Python function is given all the time that it takes",
    **dict.fromkeys(["dim", "dims", "axes"], "write axis=..."),
    **dict.fromkeys(["keepdim", "keepdims"],
                    "a kernel may keep the axis or drop it"),
    **dict.fromkeys(["mask", "attn_mask"],
                    "a mask is the last of `inputs`, or of a list of dtypes"),
    **{key: f"write tolerance=dict({key}=...)" for key in ("rtol", "atol")},
    **dict.fromkeys(["label", "out"], "reference makes no report")}
TOLERANCE = ["rtol", "atol", "share"]


def _text(what: str, value: Any, without: str = "") -> str:
    if isinstance(value, numpy.generic):
        value = from_scalar(value)
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        raise ValueError(f"{what} must be a number or a string, not {value!r}")
    for mark in without:
        if mark in str(value):
            raise ValueError(f'{what} cannot have a "{mark}": {value!r}')
    return to_text(value) if isinstance(value, float) else str(value)


def _expect(what: str, value: Any, kind: Any, example: str) -> None:
    if not isinstance(value, kind) or not value:
        raise ValueError(f"{what} must be like {example}, not {value!r}")


def _joined(what: str, value: Any, mark: str = ",") -> str:
    """Of one value, or of several."""
    if isinstance(value, numpy.ndarray):
        value = value.tolist()
    items = value if isinstance(value, (list, tuple, range)) else [value]
    if not items:
        raise ValueError(f"{what} cannot be empty")
    return mark.join(_text(what, it, ", ") for it in items)


def _sizes(value: Any) -> str:
    _expect("sizes", value, Mapping, "dict(k=[64, 4096], n=16, lead=(2, 3))")
    return " ".join(f"{_text('a key of sizes', key, ' =')}=" + (
        _joined(f"sizes: {key}", size) if key != "lead" else
        _joined("sizes: lead", size, "x") if numpy.size(size) else "scalar")
        for key, size in value.items())


def _precision(value: Any) -> str:
    """A number of bits, or a dtype."""
    if isinstance(value, (int, float, numpy.number)):
        return _text("a precision", value)
    return library_of_dtype(value).name_of(value)


def _tolerance(value: Any) -> str:
    if isinstance(value, Mapping):
        for key in value:
            if key not in TOLERANCE:
                raise unknown("part of a tolerance", str(key), TOLERANCE)
        value = [value.get(key, 0) for key in TOLERANCE]
    _expect("tolerance", value, (list, tuple), "dict(rtol=1e-3, atol=1e-5)")
    return ",".join(_text("tolerance", it, ",") for it in value)


def _contract(value: Any) -> str:
    _expect("contract", value, Mapping, 'dict(flush="both")')
    return ",".join(f"{key}={_text(key, word, ', ')}"
                    for key, word in value.items())


def _layouts(value: Any) -> str:
    _expect("layouts", value, Mapping, 'dict(a="nz", out="nz:16")')
    return ",".join(f"{_text('a key of layouts', key, ', =')}="
                    + _text(f"layouts: {key}", pattern, ", ")
                    for key, pattern in value.items())


def _spec(value: Any) -> str:
    example = '[dict(where="x < 0", max_abs=1e-6), dict(max_ulp=2)]'
    _expect("spec", value, (list, tuple), example)
    regions = []
    for region in value:
        if not isinstance(region, Mapping):
            raise ValueError(f"spec must be like {example}, not {value!r}")
        regions.append(" | ".join(
            f"{key}=" + (str(part).lower() if isinstance(part, bool) else
                         _text(f"spec: {key}", part, ";|"))
            for key, part in region.items()))
    return "; ".join(regions) + ("" if regions[-1] else ";")


def _ranges(value: Any) -> list[str]:
    example = "(-1, 1), or a list with such a pair for each input"
    if isinstance(value, str):
        return [f"--range={value}"]
    _expect("range", value, (list, tuple), example)
    pairs = value if isinstance(value[0], (list, tuple)) else [value]
    if any(not isinstance(it, (list, tuple)) or len(it) != 2 for it in pairs):
        raise ValueError(f"range must be like {example}, not {value!r}")
    return ["--range=" + ":".join(_text("range", end, ":") for end in pair)
            for pair in pairs]


def _parameters(value: Any) -> list[str]:
    if not isinstance(value, Mapping):
        raise ValueError(f"params must be like dict(lr=1e-3), not {value!r}")
    return [f"--param={_text('a key of params', key, ' =')}="
            + _text(f"params: {key}", number, " ")
            for key, number in value.items()]


def _outputs(vocabulary: Vocabulary, value: Any) -> list[str]:
    example = 'dict(v1=dict(max_ulp=4))'
    _expect("outputs", value, Mapping, example)
    flags = []
    for name, terms in value.items():
        _expect("outputs", terms, Mapping, example)
        for key in terms:
            if key not in vocabulary.terms and key not in REFUSED:
                raise unknown("term of an output", str(key), vocabulary.terms)
        flags += [f"--for={_text('a key of outputs', name)}",
                  *as_flags(vocabulary, terms)]
    return flags


WRITERS: dict[str, Callable[[Any], str]] = {
    "tolerance": _tolerance, "contract": _contract, "spec": _spec,
    "layouts": _layouts,
    "sizes": _sizes, "accumulate": _precision, "compute": _precision,
    **{key: functools.partial(_joined, key)
       for key in ("axis", "block", "families")}}


def as_flags(vocabulary: Vocabulary, fields: Mapping[str, Any]) -> list[str]:
    """A field that is None is not given."""
    known = [*vocabulary.is_switch, *OF_THE_RUN]
    flags = []
    for key, value in fields.items():
        if key == "outputs":
            continue
        flag = "--" + key.replace("_", "-")
        if key not in known and key not in REFUSED:
            raise unknown("field", key, known + OF_THE_PACKAGE)
        if value is None or (vocabulary.is_switch.get(key) and value is False):
            continue
        if key in REFUSED:
            raise ValueError(f'the field "{key}" has no use in Python: '
                             + REFUSED[key])
        if vocabulary.is_switch.get(key):
            _expect(key, value, bool, "True or False")
            flags.append(flag)
        elif key in ("repeats", "search"):
            if not isinstance(value, bool):
                raise ValueError(f"{key} must be True or False, not {value!r}")
            flags += ([f"{flag}={str(value).lower()}"] if key == "repeats" else
                      ["--no-search"] * (not value))
        elif key == "range":
            flags += _ranges(value)
        elif key == "params":
            flags += _parameters(value)
        elif key in WRITERS and not isinstance(value, str):
            flags.append(f"{flag}={WRITERS[key](value)}")
        else:
            flags.append(f"{flag}={_text(key, value)}")
    if fields.get("outputs") is not None:  # what follows --for is an output's
        flags += _outputs(vocabulary, fields["outputs"])
    return flags


def in_python_terms(message: str) -> str:
    """Turns the flags that a message names back into fields."""
    for flag, words in (("1 --input", "1 input"), ("--input", "inputs"),
                        ("--type", "dtype"), ("--param", "params")):
        message = message.replace(flag, words)
    return re.sub(r"(?<![\w-])--([a-z][a-z0-9-]+)",
                  lambda flag: flag[1].replace("-", "_"), message)
