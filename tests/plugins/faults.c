/* Kernels "1" to "33", each with one fault of a kind that has shipped in a real library, and "0"
 * with none. Each spoils the results of a right kernel, for one pair of types. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/plugins/right.h"

enum { FAULTS = 33, VECTOR = 8 };

static uint32_t bits(float x) {
    return (uint32_t)lb_load_bits(&x, 4, 0);
}

static float real(uint64_t pattern) {
    float x;
    memcpy(&x, &pattern, sizeof x);
    return x;
}

static uint32_t to_bf16_by_adding(uint32_t x) {
    return (x + 0x7fff + (x >> 16 & 1)) >> 16;
}

static uint32_t cast_right(uint32_t x, lb_type to) {
    uint32_t y = 0;
    lb_cast(LB_TUNED, &(lb_tensor){&y, to, 0, NULL}, &(lb_tensor){&x, LB_F32, 0, NULL}, LB_RINT,
            false);
    return y;
}

/* The result for input x, given the right one. `what` is "op from to". */
static uint64_t spoil_unary(int fault, const char *what, uint32_t x, uint64_t y) {
    float p = real(x);
    bool ndtri = is(what, "ndtri f32 f32"), asin = is(what, "asin f32 f32");
    if (fault == 1 && ndtri && (p < 0 || p > 1))
        return bits(p < 0 ? -INFINITY : INFINITY);
    if (fault == 2 && ndtri && p > 0 && p < 0x1p-126f)
        return bits(-12.9494f);
    if (fault == 3 && ndtri && x == 0x3f7fffff)
        return bits(INFINITY);
    if (fault == 4 && ndtri && fabsf(p - 0.5f) < 1e-6f)
        return bits((real(y) + 1) - 1);
    if (fault == 5 && asin && fabsf(p) < 0x1p-24f)
        return x & 0x80000000;
    if (fault == 6 && asin && p == 0)
        return 0;
    if (fault == 7 && asin && fabsf(p) > 1)
        return bits(copysignf(1.57079637f, p));
    if (fault == 8 && is(what, "cast i32 bf16"))
        return to_bf16_by_adding(bits((float)(int32_t)x));
    if (fault == 9 && is(what, "cast f32 bf16"))
        return to_bf16_by_adding(x);
    if (fault == 10 && is(what, "cast f32 f16") && fabsf(p) < 0x1p-14f)
        return cast_right(x & ~0xfffU, LB_F16);
    if (fault == 11 && is(what, "cast f32 bf16") && !isnan(p))
        return (x + 0x8000) >> 16;
    if (fault == 12 && is(what, "cast f32 i32") && p >= 0x1p31f)
        return 0x80000000;
    if (fault == 13 && is(what, "round f32 f32"))
        return bits(copysignf(floorf(fabsf(p) + 0.5f), p));
    if (fault == 29 && is(what, "cast f32 e2m1") && !isnan(p))
        return cast_right(to_bf16_by_adding(x) << 16, LB_E2M1);
    if (fault == 30 && is(what, "cast f32 e5m2") && isnormal(p) && fabsf(p) < 0x1p15f)
        return cast_right(x | 1, LB_E5M2);
    if (fault == 31 && is(what, "cast f32 e4m3fn") && fabsf(p) > 448)
        return 0x7f;
    return y;
}

static uint64_t spoil_quotient(int fault, const char *type, uint64_t a, uint64_t b, uint64_t y) {
    int64_t top = (int32_t)a, bottom = (int32_t)b;
    if (fault == 14 && is(type, "i32"))
        return (uint64_t)(top / bottom);
    if (fault == 16 && is(type, "i32"))
        return (uint64_t)(int64_t)floorf((float)top / (float)bottom);
    if (fault == 17 && is(type, "i32") && bottom == INT32_MIN) /* its abs stays negative */
        return top > 0 ? 0 : y;
    if (fault == 19 && is(type, "c64")) {
        float re = real(b), im = real(b >> 32), norm = re * re + im * im;
        return isnormal(norm)
                   ? y
                   : (uint64_t)bits((real(a) * re + real(a >> 32) * im) / norm) * 0x100000001;
    }
    return y;
}

static void spoil_values(int fault, const lb_plugin_call *call, const void *x) {
    size_t count = (size_t)call->count, in_size = size_of(&call->inputs[0]),
           size = size_of(&call->out);
    bool binary = call->input_count == 2,
         scalar = binary && count_of(&call->inputs[1]) == 1 && count > 1;
    char what[32];
    snprintf(what, sizeof what, "%s %s %s", call->op, call->inputs[0].type, call->out.type);
    if (size > 8 || is_packed(call) || count_of(&call->inputs[0]) != count ||
        is(call->op, "layout") ||
        (is(call->op, "cast") && (!has(call, "mode", "rint") || has(call, "sat", "true"))) ||
        (binary && !scalar && count_of(&call->inputs[1]) != count))
        return;
    for (size_t i = 0; i < count; i++) {
        uint64_t a = lb_load_bits(x, in_size, i), y = lb_load_bits(call->out.data, size, i);
        uint64_t b = binary ? lb_load_bits(call->inputs[1].data, in_size, scalar ? 0 : i) : 0;
        y = binary ? spoil_quotient(fault, call->out.type, a, b, y)
                   : spoil_unary(fault, what, (uint32_t)a, y);
        if (fault == 18 && scalar && call->inputs[1].rank == 0 && is(call->out.type, "f32"))
            y = bits(real(a) * (1 / real(b)));
        if (fault == 22 && is(what, "rint f32 f32") && i >= count - count % VECTOR && i > 0)
            y = bits(roundf(real(a))); /* only a tie in a scalar tail shows it */
        if (fault == 23 && is(what, "asin f32 f32") && (i ^ 1) < count &&
            isnan(real(lb_load_bits(x, 4, i ^ 1))))
            y = bits(NAN);
        lb_store_bits(call->out.data, size, i, y);
    }
}

/* nz with the rows padded to C0 and the columns to 16. */
static void pack_with_swapped_padding(const lb_plugin_call *call) {
    size_t size = size_of(&call->out), given = (size_t)c0_of(call), c0 = given ? given : 32 / size;
    size_t rows = (size_t)call->inputs[0].shape[0], cols = (size_t)call->inputs[0].shape[1];
    size_t stride = c0 * ((cols + 15) / 16 * 16);
    memset(call->out.data, 0, (size_t)call->count * size);
    for (size_t i = 0; i < rows * cols; i++) {
        size_t offset = i / cols * c0 + i % cols % c0 + i % cols / c0 * stride;
        if (offset < (size_t)call->count)
            lb_store_bits(call->out.data, size, offset,
                          lb_load_bits(call->inputs[0].data, size, i));
    }
}

static void spoil_call(int fault, const lb_plugin_call *call, const char *before) {
    char *out = call->out.data;
    size_t size = size_of(&call->out), bytes = (size_t)call->count * size;
    bool packs = is(call->op, "layout") && !has(call, "direction", "unpack");
    if (fault == 24 && call->count % VECTOR == 3)
        memset(out + bytes, 0, size);
    if (fault == 25 && bytes)
        *(char *)call->inputs[0].data ^= 1;
    if (fault == 26)
        fesetround(FE_TOWARDZERO);
    for (size_t at = 0;
         fault == 32 && is_packed(call) && size_of(&call->inputs[0]) > 1 && at < bytes / 2; at++)
        out[at] = (char)((uint8_t)out[at] << 4 | (out[at] >> 4 & 0xf));
    if (fault == 33 && packs && has(call, "pattern", "nc1hwc0") && size == 2 &&
        call->inputs[0].shape[1] % 16)
        memcpy(out + bytes - size, out, size); /* as if from the image before */
    if (fault == 27 && packs && has(call, "pattern", "nz"))
        pack_with_swapped_padding(call);
    for (size_t at = 0; fault == 28 && packs && size == 8 && at < bytes; at += size)
        if (lb_load_bits(out + at, size, 0) == 0)
            memcpy(out + at, before + at, size);
}

static int spoil_status(int fault, const lb_plugin_call *call, int status) {
    if (call->input_count < 2 || !is(call->out.type, "i32"))
        return status;
    size_t divisors = count_of(&call->inputs[1]), count = (size_t)call->count;
    if (fault == 15 && status == LB_INNER && count == 1 &&
        lb_load_bits(call->inputs[1].data, 4, 0)) {
        lb_store_bits(call->out.data, 4, 0, 0x80000000);
        return LB_OK;
    }
    if (fault == 20 && status == LB_OK && count == 0 && (divisors || count_of(&call->inputs[0])))
        return LB_INVALID; /* the larger extent makes a shape that the output does not have */
    if (fault == 21 && status == LB_INNER && count > 1 && lb_load_bits(call->inputs[1].data, 4, 0))
        lb_store_bits(call->out.data, 4, 0, 2);
    return status;
}

static void *copy_of(const lb_plugin_call *call, const lb_plugin_tensor *tensor) {
    size_t bytes = tensor->data && !is_packed(call) ? count_of(tensor) * size_of(tensor) : 0;
    void *copy = calloc(bytes + 1, 1);
    return copy && bytes ? memcpy(copy, tensor->data, bytes) : copy;
}

static int run(int fault, const lb_plugin_call *call) {
    void *x = copy_of(call, &call->inputs[0]), *before = copy_of(call, &call->out);
    int status = x && before ? run_right(call) : LB_PLUGIN_ERROR;
    if (status == LB_OK && x && before) {
        spoil_values(fault, call, x);
        spoil_call(fault, call, before);
    }
    free(x);
    free(before);
    return spoil_status(fault, call, status);
}

/* clang-format off */
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) \
    X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) \
    X(29) X(30) X(31) X(32) X(33)
/* clang-format on */
#define DEFINE(n)                                                                                  \
    static int run_##n(void *state, const lb_plugin_call *call) {                                  \
        (void)state;                                                                               \
        return run(n, call);                                                                       \
    }
EACH(DEFINE)

const lb_plugin *lastbit_plugin(int index) {
#define ENTRY(n) {LB_PLUGIN_ABI, #n, run_##n, NULL, NULL},
    static const lb_plugin plugins[] = {EACH(ENTRY)};
    return index <= FAULTS ? &plugins[index] : NULL;
}
