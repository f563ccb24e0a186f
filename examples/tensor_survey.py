#!/usr/bin/env python3
"""Judges the ops over rows and matrices of PyTorch, NumPy and JAX on the CPU.

It prints the share of its band that each kernel used, and then the failures.
"""
import argparse
import importlib
from typing import Any

import lastbit

REDUCTIONS = ["sum", "mean", "prod", "amax", "amin", "all", "any", "argmax",
              "argmin", "cumsum"]


def along_rows(library: Any, names: list[str]) -> dict[str, Any]:
    return {name: lambda x, f=getattr(library, name): f(x, -1)
            for name in names}


def of_torch() -> dict[str, Any]:
    import torch
    from torch.nn import functional
    torch.set_num_threads(1)  # the other cores are judging
    return {
        **along_rows(torch, [*REDUCTIONS, "var", "std", "softmax",
                             "log_softmax", "logsumexp"]),
        "dot": torch.linalg.vecdot,
        "norm": lambda x: torch.linalg.vector_norm(x, dim=-1),
        "cross_entropy": lambda x, target: functional.cross_entropy(
            x, target, reduction="none"),
        "rms_norm": lambda x, w: functional.rms_norm(x, w.shape, w, 2**-23),
        "layer_norm": lambda x, w, b: functional.layer_norm(x, w.shape, w, b),
        "matmul": torch.matmul, "linear": functional.linear,
        "attention": functional.scaled_dot_product_attention}


def of_numpy(module: str = "numpy") -> dict[str, Any]:
    numpy = importlib.import_module(module)
    return {**along_rows(numpy, REDUCTIONS),
            "var": lambda x: numpy.var(x, -1, ddof=1),
            "std": lambda x: numpy.std(x, -1, ddof=1),
            "dot": lambda a, b: numpy.einsum("...n,...n", a, b),
            "norm": lambda x: numpy.linalg.norm(x, axis=-1),
            "matmul": numpy.matmul}


def of_jax() -> dict[str, Any]:
    import jax

    def attention(*inputs: Any) -> Any:
        """JAX wants an axis for the heads, and keys as wide as the values."""
        width = max(it.shape[-1] for it in inputs)
        q, k, v = [jax.numpy.pad(
            it.reshape(-1, it.shape[-2], 1, it.shape[-1]),
            [(0, 0)] * 3 + [(0, width - it.shape[-1])]) for it in inputs]
        return jax.nn.dot_product_attention(
            q, k, v, scale=inputs[0].shape[-1]**-0.5)[
                ..., :inputs[2].shape[-1]].reshape(*inputs[0].shape[:-1], -1)

    kernels = {**of_numpy("jax.numpy"),
               **along_rows(jax.nn, ["softmax", "log_softmax", "logsumexp"])}
    compiled = jax.jit(attention)  # which the CPU refuses in f16
    return {**{name: jax.jit(it) for name, it in kernels.items()},
            "attention": lambda q, k, v: (
                attention if q.dtype == "float16" else compiled)(q, k, v)}


LIBRARIES: dict[str, tuple[Any, str, list[str]]] = {
    "torch": (of_torch, "torch", ["float16", "bfloat16", "float32"]),
    "numpy": (of_numpy, "numpy", ["float16", "float32", "float64"]),
    "jax": (of_jax, "jax.numpy", ["float16", "bfloat16", "float32"])}


def survey(library: str, ops: list[str]) -> None:
    kernels_of, module, types = LIBRARIES[library]
    print(f"{library} {importlib.import_module(library).__version__}".ljust(20)
          + "".join(f"{name:>18}" for name in types))
    failures = []
    for op, kernel in kernels_of().items():
        if ops and op not in ops:
            continue
        results = [lastbit.measure(
            op, kernel, getattr(importlib.import_module(module), name),
            label=library) for name in types]
        print(f"{op:20}" + "".join(f"{it.verdict} {it.band_used:.3g}".rjust(18)
                                   for it in results), flush=True)
        failures += [it.text for it in results if not it.passed]
    print("", *failures, sep="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=LIBRARIES)
    parser.add_argument("ops", nargs="*", help="the default is all it has")
    options = parser.parse_args()
    for op in set(options.ops) - set(LIBRARIES[options.library][0]()):
        parser.error(f"{op} is not in the survey of {options.library}")
    survey(options.library, options.ops)


if __name__ == "__main__":
    main()
