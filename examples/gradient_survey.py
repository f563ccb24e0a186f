#!/usr/bin/env python3
"""Surveys the gradients of PyTorch's or JAX's activations, on the CPU.

For each op and type it prints the worst error in ULP, the worst absolute
error, and where a result is NaN or infinite in place of a number.
"""
import argparse
import functools
import importlib
from typing import Any

import lastbit

OPS = """sigmoid tanh silu gelu gelu_tanh softplus mish elu selu celu
         log_sigmoid softsign hardsigmoid hardswish relu leaky_relu
         swiglu""".split()
TYPES = {"f16": "float16", "bf16": "bfloat16", "f32": "float32"}
MODULES = {"torch": ("torch.nn.functional", "torch"),
           "jax": ("jax.nn", "jax.numpy")}
NAMES = {"torch": {"log_sigmoid": "logsigmoid"},
         "jax": {"softsign": "soft_sign", "hardsigmoid": "hard_sigmoid",
                 "hardswish": "hard_swish"}}
GELUS: dict[str, dict[str, Any]] = {
    "torch": {"gelu": "none", "gelu_tanh": "tanh"},
    "jax": {"gelu": False, "gelu_tanh": True}}


def function_of(library: str, op: str) -> Any:
    module = importlib.import_module(MODULES[library][0])
    if op == "swiglu":
        return lambda x, y: module.silu(x) * y
    if op in GELUS[library]:
        return functools.partial(module.gelu, approximate=GELUS[library][op])
    return getattr(module, NAMES[library].get(op, op))


def measure(library: str, op: str, type_: str, samples: int) -> None:
    dtypes = importlib.import_module(MODULES[library][1])
    result = lastbit.measure_grad(
        op, function_of(library, op), getattr(dtypes, TYPES[type_]),
        max_ulp=1, samples=samples, batch=1 << 20, repeats=False,
        contract={"flush": "both"} if library == "jax" else None)
    for name, row in result.rows.items():
        faults = [f"{it.kind} from {it.lo:.4g} to {it.hi:.4g}"
                  for it in row.ranges if it.kind in ("nan", "inf")]
        print(library, op, name, type_, row.coverage, f"{row.max_ulp:,.2f}",
              f"{row.max_abs:.2g}", f"{row.special:,} special", *faults,
              sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=MODULES)
    parser.add_argument("ops", nargs="*", default=OPS,
                        help="of " + ", ".join(OPS))
    parser.add_argument("--type", choices=TYPES, action="append")
    parser.add_argument("--samples", type=int, default=1 << 22,
                        help="how many inputs a search may try")
    parser.add_argument("--all", action="store_const", const=1 << 32,
                        dest="samples", help="judge every f32 input")
    options = parser.parse_args()
    for op in set(options.ops) - set(OPS):
        parser.error(f"{op} is not in the survey")
    for op in options.ops:
        for type_ in options.type or TYPES:
            measure(options.library, op, type_, options.samples)


if __name__ == "__main__":
    main()
