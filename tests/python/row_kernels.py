"""Kernels over rows and matrices, in NumPy: sound ones, and ones with a fault.

Each gets its floats in f32, or in f64 if they are that, and the name of their
own type as `t`. Its result is then rounded to that type.
"""
from collections import namedtuple

import numpy as np

Kernel = namedtuple("Kernel", ["op", "function", "types", "fields"])
SOUND, FAULTY = [], []
HALF = ("f16", "bf16")
EPS = 1e-5


def listed_in(kernels):
    def declare(op, types=("f32", *HALF), **fields):
        def add(function):
            kernels.append(Kernel(op, function, types, fields))
            return function
        return add
    return declare


sound, faulty = listed_in(SOUND), listed_in(FAULTY)


def cut(x, bits):
    """Toward zero, to so many bits."""
    fraction, power = np.frexp(x)
    return np.ldexp(np.trunc(fraction * 2**bits), power - bits).astype(x.dtype)


def narrow(x, t):
    """To the nearest value of a type."""
    if t == "bf16":
        fraction, power = np.frexp(x)
        return np.ldexp(np.rint(fraction * 256), power - 8).astype(x.dtype)
    return x.astype({"f16": "f2", "f32": "f4", "f64": "f8"}[t]).astype(x.dtype)


def call(function, t, *arrays):
    """NumPy alone has no bf16, so its arrays hold the bits."""
    def widen(x):
        if t == "bf16" and x.itemsize == 2:
            return (x.view("u2").astype("u4") << 16).view("f4")
        return x.astype("f4") if x.dtype == "f2" else x

    with np.errstate(all="ignore"):
        y = np.asarray(function(*map(widen, arrays), t=t))
        if y.dtype.kind != "f":
            return y
        if t != "bf16":
            return y.astype(arrays[0].dtype)
        bits = narrow(y.astype("f4"), t).view("u4") >> 16
        return bits.astype("u2").view(arrays[0].dtype)


def total(x):
    return x.sum(-1, keepdims=True)


def average(x):
    return total(x) / x.shape[-1]


def peak(x):
    return x.max(-1, keepdims=True)


def turned(x):
    return x.swapaxes(-1, -2)


def pieces(x, size):
    return np.split(x, range(size, x.shape[-1], size), -1)


def padded(x, multiple, value=0):
    """In groups of so many, along a new last axis."""
    ends = [(0, 0)] * (x.ndim - 1) + [(0, -x.shape[-1] % multiple)]
    return np.pad(x, ends, constant_values=value).reshape(
        *x.shape[:-1], -1, multiple)


# Sums and products

@sound("sum", ("f32", "f64", *HALF))
def backwards(x, t):
    return x[..., ::-1].cumsum(-1)[..., -1]


@sound("sum")
def in_lanes(x, t):
    return padded(x, 16).sum(-2).sum(-1)


@sound("sum")
def largest_first(x, t):
    return np.sort(x)[..., ::-1].cumsum(-1)[..., -1]


@sound("sum")
def kahan(x, t):
    result = lost = np.zeros_like(x[..., 0])
    for term in np.moveaxis(x, -1, 0):
        term = term - lost
        result, before = result + term, result
        lost = (result - before) - term
    return result


@sound("sum", depth=13)
def butterfly(x, t):
    while x.shape[-1] > 1:
        x = padded(x, 2).sum(-1)
    return x[..., 0]


@sound("sum", ("bf16",), accumulate="bf16")
@faulty("sum", HALF)
def narrow_between_blocks(x, t):
    return narrow(padded(x, 32).sum(-1), t).sum(-1)


@faulty("sum")
def whole_vectors_only(x, t):
    n = x.shape[-1]
    return x[..., :n - n % 8 if n > 8 else n].sum(-1)


@faulty("sum")
def blocks_overlap(x, t):
    return x.sum(-1) + x[..., 256::256].sum(-1)


@faulty("sum")
def skips_nans(x, t):
    return np.nansum(x, -1)


@faulty("sum")
def masks_the_next_row_by_a_product(x, t):
    return x.sum(-1) + 0 * np.roll(x, -1, 0)[..., 0]


@faulty("sum", ("bf16",))
def cuts_its_result(x, t):
    return cut(x.sum(-1), 8)


@faulty("sum", ("f64",))
def sums_in_f32(x, t):
    return x.sum(-1, "f4")


@sound("mean")
def divides_first(x, t):
    return (x * (1 / x.shape[-1])).sum(-1)


@sound("mean")
def running_mean(x, t):
    return welford(x)[0][..., 0]


@faulty("mean")
def mean_of_means(x, t):
    return np.mean([it.mean(-1) for it in pieces(x, 128)], 0)


@faulty("mean", HALF)
def narrow_count(x, t):
    return x.sum(-1) / narrow(np.float32([x.shape[-1]]), "bf16")


@sound("cumsum")
def doubling_scan(x, t):
    x, step = x.copy(), 1
    while step < x.shape[-1]:
        x[..., step:] = x[..., step:] + x[..., :-step]
        step *= 2
    return x


@faulty("cumsum")
def exclusive(x, t):
    return x.cumsum(-1) - x


@faulty("cumsum", HALF)
def narrow_carry(x, t):
    parts = [np.zeros_like(x[..., :1])]
    for it in pieces(x, 64):
        parts.append(narrow(parts[-1][..., -1:], t) + it.cumsum(-1))
    return np.concatenate(parts[1:], -1)


@sound("prod")
def product_in_lanes(x, t):
    return padded(x, 4, 1).prod(-2).prod(-1)


@faulty("prod")
def loses_the_sign(x, t):
    return np.exp(np.log(np.abs(x)).sum(-1))


@sound("dot", ("f32", "f64", *HALF))
def dot_in_lanes(a, b, t):
    return in_lanes(a * b, t)


@faulty("dot", HALF)
def narrow_products(a, b, t):
    return narrow(a * b, t).sum(-1)


@sound("norm")
def scaled_norm(x, t):
    scale = np.ldexp(np.float32(1), np.frexp(peak(np.abs(x)))[1])
    return (np.sqrt(total((x / scale)**2)) * scale)[..., 0]


@faulty("norm", ("f16",))
def narrow_before_the_root(x, t):
    return np.sqrt(narrow((x * x).sum(-1), t))


# Extremes

@sound("amax")
def maximum_in_lanes(x, t):
    return padded(x, 8, -np.inf).max(-2).max(-1)


@faulty("amax")
def maximum_from_zero(x, t):
    return x.max(-1, initial=0)


@faulty("amin")
def minimum_without_nans(x, t):
    return np.fmin.reduce(x, -1)


@sound("argmax")
def last_of_the_ties(x, t):
    return x.shape[-1] - 1 - x[..., ::-1].argmax(-1)


@faulty("argmax")
def counts_from_one(x, t):
    return np.minimum(x.argmax(-1) + 1, x.shape[-1] - 1)


@faulty("argmin")
def place_in_a_byte(x, t):
    return x.argmin(-1) % 256


@faulty("argmax", ("f32",))
def compares_in_bf16(x, t):
    return narrow(x, "bf16").argmax(-1)


@sound("any")
def counts_the_others(x, t):
    return (x == 0).sum(-1) < x.shape[-1]


@faulty("any")
def any_positive(x, t):
    return ~(x <= 0).all(-1)


@faulty("all")
def all_but_the_last(x, t):
    return x[..., :max(1, x.shape[-1] - 1)].all(-1)


# Variances and norms

def welford(x):
    """The mean, and the sum of the squares of the distances from it."""
    mean = squares = np.zeros_like(x[..., :1])
    for count, term in enumerate(pieces(x, 1), 1):
        before = term - mean
        mean = mean + before / count
        squares = squares + before * (term - mean)
    return mean, squares


@sound("var", correction=0)
def welford_variance(x, t):
    return welford(x)[1][..., 0] / x.shape[-1]


@sound("var")
def merged_blocks(x, t):
    count, mean, squares = 0, 0, 0
    for it in pieces(x, 32):
        apart = average(it) - mean
        share = it.shape[-1] / (count + it.shape[-1])
        squares += total((it - average(it))**2) + apart**2 * (count * share)
        count, mean = count + it.shape[-1], mean + apart * share
    return squares[..., 0] / (count - 1)


@sound("std", ("f32", "f64", *HALF))
def two_passes(x, t):
    return np.sqrt(total((x - average(x))**2) / (x.shape[-1] - 1))[..., 0]


@faulty("var")
def biased(x, t):
    return x.var(-1) if x.shape[-1] > 1 else x[..., 0] * np.nan


@faulty("std", ("f32", "f64"), correction=0)
def from_the_mean_square(x, t):
    return np.sqrt(np.abs(average(x * x) - average(x)**2))[..., 0]


@faulty("var", HALF, correction=0)
def narrow_mean(x, t):
    return average((x - narrow(average(x), t))**2)[..., 0]


@sound("rms_norm", ("f32", "f64", *HALF), eps=EPS)
def weight_first(x, w, t):
    return x * w * (average(x * x) + EPS)**-0.5


@sound("rms_norm", eps=EPS)
def stored_before_the_weight(x, w, t):
    return narrow(x * (1 / np.sqrt(average(x * x) + EPS)), t) * w


@faulty("rms_norm", eps=EPS)
def other_eps(x, w, t):
    return x / np.sqrt(average(x * x) + EPS / 10) * w


@faulty("rms_norm", eps=EPS)
def eps_in_the_sum(x, w, t):
    return x / np.sqrt((total(x * x) + EPS) / x.shape[-1]) * w


@faulty("rms_norm", eps=EPS)
def counts_the_padding(x, w, t):
    n = x.shape[-1]
    return x / np.sqrt(total(x * x) / (n + n % 2 * (n > 2)) + EPS) * w


@faulty("rms_norm", ("f16",), eps=EPS)
def narrow_mean_square(x, w, t):
    return x / np.sqrt(narrow(average(x * x), t) + EPS) * w


@sound("layer_norm", ("f32", "f64", *HALF))
def scale_and_shift(x, w, b, t):
    rstd = 1 / np.sqrt(x.var(-1, keepdims=True) + EPS)
    return (x * rstd - average(x) * rstd) * w + b


@sound("layer_norm")
def welford_norm(x, w, b, t):
    mean, squares = welford(x)
    return (x - mean) * (w / np.sqrt(squares / x.shape[-1] + EPS)) + b


@faulty("layer_norm")
def unbiased_norm(x, w, b, t):
    d = x - average(x)
    return d / np.sqrt(total(d * d) / max(1, x.shape[-1] - 1) + EPS) * w + b


@faulty("layer_norm")
def eps_after_the_root(x, w, b, t):
    return (x - average(x)) / (x.std(-1, keepdims=True) + EPS) * w + b


@faulty("layer_norm", ("f32",))
def one_pass_norm(x, w, b, t):
    variance = np.abs(average(x * x) - average(x)**2)
    return (x - average(x)) / np.sqrt(variance + EPS) * w + b


@faulty("layer_norm", HALF)
def narrow_statistics(x, w, b, t):
    rstd = narrow(1 / np.sqrt(x.var(-1, keepdims=True) + EPS), t)
    return (x - average(x)) * rstd * w + b


# Softmax and its kin

def online(x, size, rescales=True, start=-np.inf):
    """The maximum, and the sum of the exponentials below it."""
    most, weight = np.full_like(x[..., :1], start), 0
    for it in pieces(x, size):
        before, most = most, np.maximum(most, peak(it))
        shift = np.where(most == -np.inf, 0, most)
        weight = weight * (np.exp(before - shift) if rescales else 1)
        weight = weight + total(np.exp(it - shift))
    return most, weight


@sound("softmax", ("f32", "f64", *HALF))
def by_exp2_and_a_reciprocal(x, t):
    weights = np.exp2((x - peak(x)) * float(np.log2(np.e)))
    return weights * (1 / total(weights))


@sound("softmax")
def online_softmax(x, t):
    most, weight = online(x, 4)
    return np.exp(x - most) / weight


@sound("softmax", HALF, compute="bf16")
@faulty("softmax", HALF)
def narrow_weights(x, t):
    weights = narrow(np.exp(x - peak(x)), "bf16")
    return weights / total(weights)


@faulty("softmax")
def no_rescale(x, t):
    most, weight = online(x, 128, rescales=False)
    return np.exp(x - most) / weight


@faulty("softmax")
def shift_from_zero(x, t):
    most, weight = online(x, 128, start=0)
    return np.exp(x - most) / weight


@faulty("softmax")
def shift_of_the_first_tile(x, t):
    weights = np.exp(x - peak(x[..., :32]))
    return weights / total(weights)


@faulty("softmax")
def shift_of_all_rows(x, t):
    weights = np.exp(x - np.nanmax(np.where(np.isinf(x), 0, x)))
    return weights / total(weights)


@faulty("softmax", ("f32", "f16"))
def guarded_sum(x, t):
    weights = np.exp(x - peak(x))
    return weights / (total(weights) + 1e-5)


@faulty("softmax")
def zeros_for_nans(x, t):
    return np.nan_to_num(by_exp2_and_a_reciprocal(x, t))


@sound("log_softmax")
def online_log_softmax(x, t):
    most, weight = online(x, 64)
    return x - most - np.log2(weight) * float(np.log(2))


@faulty("log_softmax", HALF)
def narrow_logsumexp(x, t):
    return x - narrow(online_logsumexp(x, t), t)[..., None]


@faulty("log_softmax")
def clamped_logits(x, t):
    below = np.maximum(x - peak(x), -88)
    return below - np.log(total(np.exp(below)))


@sound("logsumexp")
def online_logsumexp(x, t):
    most, weight = online(x, 16)
    return (most + np.log(weight))[..., 0]


@faulty("logsumexp")
def unshifted(x, t):
    return np.log(np.exp(x).sum(-1))


def at(x, target):
    return np.take_along_axis(x, target[..., None], -1)[..., 0]


@sound("cross_entropy")
def picked(x, target, t):
    return -at(online_log_softmax(x, t), target)


@faulty("cross_entropy")
def log_of_a_probability(x, target, t):
    return -np.log(at(by_exp2_and_a_reciprocal(x, t), target))


# Matrices

def slices(a, b, size):
    return zip(pieces(a, size), map(turned, pieces(turned(b), size)))


@sound("matmul", ("f32", "f64", *HALF))
def split_k(a, b, t):
    return sum(x @ y for x, y in reversed(list(slices(a, b, 48))))


def matrix_unit(a, b, bits, start=0):
    for x, y in slices(a.astype("f8"), b.astype("f8"), 16):
        start = cut(start + x @ y, bits)
    return start


@sound("matmul")
def truncating_unit(a, b, t):
    return matrix_unit(a, b, 24)


@sound("matmul", accumulate=14)
@faulty("matmul")
def unit_of_14_bits(a, b, t):
    return matrix_unit(a, b, 14)


@sound("matmul", ("f32",), compute="tf32")
@faulty("matmul", ("f32",))
def tf32(a, b, t):
    return cut(a, 11) @ cut(b, 11)


@faulty("matmul", ("f32",))
def three_products_of_bf16(a, b, t):
    x, y = narrow(a, "bf16"), narrow(b, "bf16")
    rest = narrow(a - x, "bf16") @ y + x @ narrow(b - y, "bf16")
    return np.where(np.isfinite(rest), x @ y + rest, a @ b)


@faulty("matmul", HALF)
def narrow_atomics(a, b, t):
    return sum(narrow(x @ y, t) for x, y in slices(a, b, 128))


@faulty("matmul")
def transposed_if_it_fits(a, b, t):
    return a @ (turned(b) if b.shape[-1] == b.shape[-2] else b)


@faulty("matmul")
def last_k_of_a_tile_lost(a, b, t):
    return sum(x[..., :255] @ y[..., :255, :] for x, y in slices(a, b, 256))


@sound("linear")
def bias_starts_the_sum(x, w, b, t):
    return matrix_unit(x, turned(w), 24, b)


@faulty("linear")
def bias_in_each_split(x, w, b, t):
    return sum(p @ q + b for p, q in slices(x, turned(w), 128))


@faulty("linear", HALF)
def narrow_before_the_bias(x, w, b, t):
    return narrow(x @ turned(w), t) + b


# Attention

def scores(q, k):
    return q @ turned(k) * q.shape[-1]**-0.5


def causal(s, diagonal=0):
    return np.where(np.tri(*s.shape[-2:], diagonal, bool), s, -np.inf)


def flash(s, v, size, store, rescales=True, keep=lambda out: out):
    most, weight, out = np.full_like(s[..., :1], -np.inf), 0, 0
    for tile, values in slices(s, v, size):
        before, most = most, np.maximum(most, peak(tile))
        shift = np.where(most == -np.inf, 0, most)
        p, by = np.exp(tile - shift), np.exp(before - shift)
        weight = weight * by + total(p)
        out = keep(out * (by if rescales else 1) + store(p) @ values)
    return out / weight


def plain(s, v, t):
    return narrow(by_exp2_and_a_reciprocal(s, t), t) @ v


@sound("attention", ("f32", "f64", *HALF))
def queries_scaled_first(q, k, v, t):
    return plain(q * q.shape[-1]**-0.5 @ turned(k), v, t)


@sound("attention")
def tiles_of_16(q, k, v, t):
    return flash(scores(q, k), v, 16, lambda p: narrow(p, t))


@sound("attention", ("bf16",))
def tiles_of_128_with_cut_weights(q, k, v, t):
    return flash(scores(q, k), v, 128, lambda p: cut(p, 8))


@sound("attention", is_causal=True)
def causal_tiles_of_32(q, k, v, t):
    return flash(causal(scores(q, k)), v, 32, lambda p: narrow(p, t))


@faulty("attention")
def output_not_rescaled(q, k, v, t):
    return flash(scores(q, k), v, 128, lambda p: p, rescales=False)


@faulty("attention", ("f32",))
def weights_in_f16(q, k, v, t):
    return flash(scores(q, k), v, 64, lambda p: narrow(p, "f16"))


@faulty("attention", HALF)
def narrow_logits(q, k, v, t):
    return plain(narrow(scores(q, k), t), v, t)


@faulty("attention")
def scale_of_the_values(q, k, v, t):
    return plain(q @ turned(k) * v.shape[-1]**-0.5, v, t)


@faulty("attention")
def last_key_lost(q, k, v, t):
    n = k.shape[-2] - (k.shape[-2] > 128) * (k.shape[-2] % 2)
    return plain(scores(q, k)[..., :n], v[..., :n, :], t)


@faulty("attention", is_causal=True)
def sees_one_ahead(q, k, v, t):
    return plain(causal(scores(q, k), 1), v, t)


@faulty("attention", is_causal=True)
def mask_from_the_far_corner(q, k, v, t):
    return plain(causal(scores(q, k), max(0, k.shape[-2] - q.shape[-2])), v, t)


@faulty("attention", is_causal=True)
def masks_by_a_small_number(q, k, v, t):
    s = scores(q, k)
    return plain(s + np.maximum(causal(np.zeros_like(s)), -100), v, t)
