"""lastbit survey: one report on all that some libraries have of the ops."""
import argparse
import contextlib
import os
import signal
import sys
import textwrap
import traceback
import warnings
from collections.abc import Sequence
from typing import Any

from ._fields import as_flags
from ._report import Report, join, report_folder
from ._session import BROKEN, open_session
from ._stored import add_facts
from ._survey_cases import LIBRARIES, TYPES, Case, Surveyed, cases
from ._types import unknown

USUAL_TYPES, USUAL_SAMPLES = ["f16", "bf16", "f32"], 1 << 18
# Each library gets one thread, so that neither its sums nor its speed depend
# on the number of cores. JAX must leave a GPU's memory to PyTorch too.
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1",
               "MKL_NUM_THREADS": "1", "PJRT_NPROC": "1",
               "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
TERMS = ("A survey measures, and fails only if it is worse than a baseline. A "
         "row is at fault for a special result, such as NaN for a "
         "number, for one outside its band, or for a gross error: over "
         + ", ".join(f"{it[1]} ULP in {name}" for name, it in TYPES.items())
         + ".")
TAILS = ("An activation or a gradient may also be off by so many ULP of 1, so "
         "its tail may pass with a large figure.")
FLUSHING = ("JAX flushes subnormals to zero on the CPU: the results that this "
            "explains count as allowed, and its figures are of the rest.")


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "lastbit survey", allow_abbrev=False,
        description="Measures all that the libraries have of lastbit's ops, "
        "and their gradients, on the same inputs.",
        epilog="Exit status: 0 measured, whatever faults it found; 1 worse "
        "than the baseline; 2 the survey itself is broken.")
    add = parser.add_argument
    add("libraries", nargs="+", choices=LIBRARIES, metavar="LIBRARY",
        help="any of " + ", ".join(LIBRARIES))
    add("--dtype", action="append", metavar="T[,T...]",
        help=f"any of {', '.join(TYPES)} ({','.join(USUAL_TYPES)})")
    add("--filter", action="append", metavar="GLOB",
        help="some parts of a case's name, such as gelu, 'exp*', rows or "
        "gradient/gelu; repeatable")
    add("--device", default="cpu",
        help="for torch and jax, such as cuda or cuda:1 (cpu)")
    add("--baseline", metavar="DIR",
        help="a row that is worse than in this report fails the survey")
    add("--out", default="lastbit-out", metavar="DIR",
        help="the report's folder (lastbit-out)")
    add("--search", action="store_true",
        help="search for each library's worst inputs, in place of one sample")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--samples", default=USUAL_SAMPLES, metavar="N",
        help=f"where an op has more inputs than this ({USUAL_SAMPLES})")
    add("--all", action="store_true",
        help="every input where there are at most 2^32, as in f32; slow")
    return parser.parse_intermixed_args(words)


def _select(options: argparse.Namespace, types: list[str]) -> list[Case]:
    if lacking := [it for it in types if it not in TYPES]:
        raise ValueError(f"--dtype: a survey has {', '.join(TYPES)}, and no "
                         + lacking[0])
    offered = [it for it in cases(types)
               if any(map(it.is_in, options.libraries))]
    for pattern in options.filter or []:
        if not any(it.matches(pattern) for it in offered):
            names = {part for it in offered for part in it.name.split("/")}
            raise ValueError(
                f"--filter: {unknown('case', pattern, sorted(names))} among "
                f"those of {', '.join(options.libraries)}, such as "
                + offered[0].name)
    return [it for it in offered
            if any(map(it.matches, options.filter or ["*"]))]


def _libraries(options: argparse.Namespace) -> list[Surveyed]:
    names = list(dict.fromkeys(options.libraries))
    if options.device == "cpu":
        os.environ.setdefault("JAX_PLATFORMS", "cpu")
    elif not {"torch", "jax"} & {*names}:
        raise ValueError(f"--device {options.device} is for torch and jax; "
                         "numpy and scipy run only on the CPU")
    return [Surveyed(it, options.device) for it in names]


def _say(text: str) -> None:
    with contextlib.suppress(OSError):  # a closed pipe must not cost it all
        os.write(2, f"{text}\n".encode(errors="replace"))


def _survey(options: argparse.Namespace, words: Sequence[str]) -> Report:
    """Whatever can be refused is refused before the first case."""
    out = report_folder(options.out) or ""
    inputs: dict[str, Any] = {
        "samples": None if options.all else options.samples,
        "search": options.search}
    with open_session() as session:
        chosen = _select(options, list(dict.fromkeys(
            session.vocabulary.type_named(it).name
            for it in ",".join(options.dtype or USUAL_TYPES).split(","))))
        if options.baseline is not None:
            outcome = session.run(["diff", "--", *[options.baseline] * 2])
            if outcome.status == BROKEN:
                raise ValueError(f"--baseline: {outcome.errors}")
        libraries = _libraries(options)
        terms = " ".join([TERMS, *[TAILS] * (not options.search),
                          *[FLUSHING] * any(it.flushes for it in libraries)])
        _say(textwrap.fill(
            f"Surveying {', '.join(it.title for it in libraries)}. {terms}",
            79))
        for i, case in enumerate(chosen, 1):
            verdicts = []
            for library in (it for it in libraries if case.is_in(it.name)):
                result = library.measure(case, inputs)
                part = session.folder / f"{i}-{library.name}"
                result._whole().run_by(["lastbit", "survey", *words]).write(
                    part)
                add_facts(part, survey=terms)
                verdicts.append(
                    f"{library.name} {result.verdict}" + f" ({result.note})"
                    * (result.verdict in ("skip", "error")))
            _say(f"[{i}/{len(chosen)}] {case.name}: {', '.join(verdicts)}")
        return join(session, session.folder, out, as_flags(
            session.vocabulary, {"baseline": options.baseline}))


def survey(words: Sequence[str]) -> int:
    """The command, which returns its exit status."""
    options = _parse(words)
    if ENVIRONMENT.keys() - os.environ.keys():  # NumPy has already read it
        os.execve(sys.executable, sys.orig_argv, {**ENVIRONMENT, **os.environ})
    # The inputs are hard on purpose, and the libraries say so.
    warnings.simplefilter("ignore")
    warnings.filterwarnings("default", module="lastbit._report")
    try:
        report = _survey(options, words)
    except (ValueError, RuntimeError, OSError) as error:
        _say(f"lastbit survey: {error}")
        return BROKEN
    except KeyboardInterrupt:
        _say("lastbit survey: interrupted")
        return BROKEN
    except Exception:  # Python's own status would read as a regression
        traceback.print_exc()
        return BROKEN
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    print(report.text)
    return report.status
