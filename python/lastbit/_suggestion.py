"""The tightest terms that a kernel keeps, as keywords of `check`."""
import json
import math
from collections.abc import Iterable, Mapping
from typing import Any


class Suggestion(dict[str, Any]):
    """Keywords for `check`, in place of its budget and contract.

    Pass them as `**suggestion`, or print them to paste. They are printed
    under a comment for each of their `caveats`.
    """

    def __init__(self, terms: Mapping[str, Any],
                 caveats: Iterable[str] = ()) -> None:
        super().__init__(terms)
        self.caveats = tuple(caveats)

    def __repr__(self) -> str:
        return "\n".join([
            *(f"# {it}" for it in self.caveats),
            _keywords(self) or "# it needs no budget and no contract"])


def _keywords(terms: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={_source(it)}" for key, it in terms.items())


def _source(value: Any) -> str:
    if isinstance(value, list):
        return "[" + "".join(f"\n    {_source(it)}," for it in value) + "\n]"
    if not isinstance(value, dict):
        return json.dumps(value) if isinstance(value, str) else repr(value)
    if all(key.isidentifier() and key.islower() and not any(
            isinstance(it, dict) for it in value.values()) for key in value):
        return f"dict({_keywords(value)})"
    return "{" + ", ".join(f"{_source(key)}: {_source(it)}"
                           for key, it in value.items()) + "}"


def _value(text: str) -> Any:
    try:
        number = int(text) if text.isdigit() else float(text)
    except ValueError:
        return text == "true" or text
    return number if text[0].isdigit() and 0 < number < math.inf else text


def _pairs(text: str, mark: str | None) -> dict[str, Any]:
    return {key: _value(value) for key, _, value in (
        it.strip().partition("=") for it in text.split(mark))}


def read_suggestion(terms: str, caveats: str) -> Suggestion | None:
    """From two cells of summary.csv."""
    if not terms:
        return None
    fields, _, spec = terms.removeprefix("none").partition("spec=")
    found = _pairs(fields, None)
    if "contract" in found:
        found["contract"] = _pairs(found["contract"], ",")
    if spec:
        found["spec"] = [_pairs(it, "|") for it in spec.split(";")]
    return Suggestion(found, filter(None, caveats.split("; ")))


def for_outputs(each: Mapping[str, Suggestion | None]) -> Suggestion | None:
    """None unless every output has one."""
    found = {name: it for name, it in each.items() if it is not None}
    if len(found) < len(each):
        return None
    outputs = {name: dict(it) for name, it in found.items() if it}
    return Suggestion({"outputs": outputs} if outputs else {}, dict.fromkeys(
        caveat for it in found.values() for caveat in it.caveats))
