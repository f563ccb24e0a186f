#include "engine/kernels/symbol.h"

#include "core/array.h"
#include "engine/kernels/array_abi.h"
#include "engine/kernels/laid_out.h"
#include "engine/kernels/shared_library.h"

const char *const lb_abi_names[] = {"scalar", "array", "v128", "v256", "v512", NULL};

/* On x86-64 and AArch64, float and double arguments fill one row of eight registers and all others
 * another and then the stack, whatever their order, and a function ignores those that it has no
 * parameter for. So one signature serves for every function. A narrower value is the low bits. */
#define EIGHT(type) type, type, type, type, type, type, type, type
#define EIGHT_OF(x) (x)[0], (x)[1], (x)[2], (x)[3], (x)[4], (x)[5], (x)[6], (x)[7]
#define WORDS EIGHT(uint64_t), uint64_t, uint64_t, uint64_t, uint64_t, uint64_t
#define WORDS_OF(n) EIGHT_OF(n), (n)[8], (n)[9], (n)[10], (n)[11], (n)[12]
enum { MOST_WORDS = LB_OPERANDS + 1 };
_Static_assert(LB_MAX_INPUTS == 8 && MOST_WORDS == 13, "the signature has room for every operand");

static bool is_passed_as_float(lb_type type) {
    return type == LB_F32 || type == LB_F64;
}

/* The first output that a function on elements or vectors takes a pointer for. */
static int first_pointed_at(const lb_op *op) {
    return LB_OUT + (op->outputs == 1 || op->c_returns_first);
}

/* Integers are extended by their sign, as the caller of a function with a narrow parameter must. */
static void call_on_any(const void *function, const lb_call *call) {
    const lb_operand *out = &call->operand[LB_OUT],
                     *pointed_at = &call->operand[first_pointed_at(call->op)];
    double x[LB_MAX_INPUTS] = {0};
    uint64_t n[MOST_WORDS] = {0};
    for (size_t i = 0; i < (size_t)call->count; i++) {
        double *next_x = x;
        uint64_t *next_n = n;
        for (const lb_operand *in = call->operand; in < call->operand + call->op->inputs; in++) {
            const lb_type_info *type = &lb_types[in->type];
            uint64_t bits = lb_load_bits(in->data, type->size, i),
                     sign = type->kind == LB_INTEGER ? type->sign : 0;
            if (is_passed_as_float(in->type))
                *next_x++ = lb_double_of(bits);
            else
                *next_n++ = (bits ^ sign) - sign;
        }
        for (const lb_operand *it = pointed_at; it < out + call->op->outputs; it++)
            *next_n++ = (uintptr_t)it->data + i * lb_types[it->type].size;
        uint64_t returned =
            is_passed_as_float(out->type)
                ? lb_bits_of(((double (*)(EIGHT(double), WORDS))function)(EIGHT_OF(x), WORDS_OF(n)))
                : ((uint64_t(*)(EIGHT(double), WORDS))function)(EIGHT_OF(x), WORDS_OF(n));
        if (pointed_at != out)
            lb_store_bits(out->data, lb_types[out->type].size, i, returned);
    }
}

/* The kind that is swept most has a loop of its own. */
static void call_on_elements(const void *function, const lb_call *call) {
    typedef float __attribute__((may_alias, aligned(1))) element;
    const element *x = call->operand[0].data;
    element *y = call->operand[LB_OUT].data;
    if (call->op->inputs > 1 || call->op->outputs > 1 || call->operand[0].type != LB_F32 ||
        call->operand[LB_OUT].type != LB_F32)
        call_on_any(function, call);
    else
        for (size_t i = 0, count = (size_t)call->count; i < count; i++)
            y[i] = ((float (*)(float))function)(x[i]);
}

/* The inputs, the outputs and the count are all passed alike. */
static void call_on_arrays(const void *function, const lb_call *call) {
    uint64_t word[MOST_WORDS] = {0}, *next = word;
    LB_EACH_OPERAND (i, call->op)
        *next++ = (uintptr_t)call->operand[i].data;
    *next = (uint64_t)call->count;
    ((void (*)(WORDS))function)(WORDS_OF(word));
}

/* Registers are passed alike whatever their lanes hold. A last one is filled up with copies. What a
 * function leaves of an output that it takes a pointer for stays as the call had it. The kind
 * that is swept has a loop of its own. */
#define DEFINE_VECTOR_CALL(bytes, attributes)                                                      \
    attributes static void call_##bytes(const void *function, const lb_call *call) {               \
        typedef float vector __attribute__((vector_size(bytes)));                                  \
        typedef vector signature(EIGHT(vector), vector *, vector *, vector *, vector *);           \
        size_t end = (size_t)call->count * lb_types[call->params.to].size;                         \
        const lb_operand *out = &call->operand[LB_OUT];                                            \
        int inputs = call->op->inputs, outputs = call->op->outputs,                                \
            returned = first_pointed_at(call->op) - LB_OUT;                                        \
        vector x[LB_MAX_INPUTS] = {{0}}, y[LB_MAX_OUTPUTS + 1] = {{0}}, *to = y + returned;        \
        size_t at = 0;                                                                             \
        const char *only = call->operand[0].data;                                                  \
        for (char *result = out->data; inputs + outputs == 2 && end - at >= (bytes);               \
             at += (bytes)) {                                                                      \
            vector one;                                                                            \
            memcpy(&one, only + at, bytes);                                                        \
            one = ((vector(*)(vector))function)(one);                                              \
            memcpy(result + at, &one, bytes);                                                      \
        }                                                                                          \
        for (; at < end; at += (bytes)) {                                                          \
            bool whole = end - at >= (bytes);                                                      \
            for (int k = 0; k < inputs; k++) {                                                     \
                const char *in = (const char *)call->operand[k].data + at;                         \
                if (whole)                                                                         \
                    memcpy(&x[k], in, bytes);                                                      \
                for (size_t i = 0; !whole && i < (bytes); i++)                                     \
                    ((char *)&x[k])[i] = in[i % (end - at)];                                       \
            }                                                                                      \
            for (int k = returned; k < outputs; k++)                                               \
                memcpy(&y[k], (char *)out[k].data + at, whole ? (bytes) : end - at);               \
            vector first = ((signature *)function)(EIGHT_OF(x), to, to + 1, to + 2, to + 3);       \
            if (returned)                                                                          \
                y[0] = first;                                                                      \
            for (int k = 0; k < outputs; k++) {                                                    \
                if (whole)                                                                         \
                    memcpy((char *)out[k].data + at, &y[k], bytes);                                \
                else                                                                               \
                    memcpy((char *)out[k].data + at, &y[k], end - at);                             \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_VECTOR_CALL(16, )
#ifdef __x86_64__
DEFINE_VECTOR_CALL(32, __attribute__((target("avx"))))
DEFINE_VECTOR_CALL(64, __attribute__((target("avx512f"))))
#endif

static bool run(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                lb_reply *reply, lb_error *error) {
    if (lb_op_is_over_tensors(call->op))
        return lb_call_with_sizes(opened->code, call, reply, error);
    void (*const callers[])(const void *, const lb_call *) = {
        call_on_elements,
        call_on_arrays,
        call_16,
#ifdef __x86_64__
        __builtin_cpu_supports("avx") ? call_32 : NULL,
        __builtin_cpu_supports("avx512f") ? call_64 : NULL,
#endif
    };
    if ((size_t)kernel->variant < LB_COUNT(callers) && callers[kernel->variant]) {
        callers[kernel->variant](opened->code, call);
    } else {
        reply->status = LB_PLUGIN_UNSUPPORTED;
        lb_append(reply->message, sizeof reply->message, "this CPU has no %s registers",
                  lb_abi_names[kernel->variant]);
    }
    return true;
}

static lb_fit fit(const lb_kernel *kernel, const lb_op *op, const lb_params *params,
                  const lb_placement *placement, lb_error *why) {
    (void)placement;
    if (lb_op_is_elementwise(op) && !lb_has_one_layout(params)) {
        lb_error_set(why,
                     "a function of elements gets no shapes, so all the operands of %s need one "
                     "layout and one C0; use a plugin",
                     op->name);
        return LB_LACKS;
    }
    bool by_arrays =
        lb_op_is_elementwise(op) || op->scheme || (lb_op_has_band(op) && !params->packs);
    bool fits = kernel->variant == LB_ARRAY_ABI ? by_arrays : lb_op_is_elementwise(op);
    LB_EACH_OPERAND (i, op) {
        const lb_type_info *type = &lb_types[lb_type_of(params, i)];
        fits &= kernel->variant == LB_ARRAY_ABI ||
                (type->kind != LB_COMPLEX && !lb_is_packed(params, i) &&
                 (kernel->variant == LB_SCALAR_ABI || type->size == lb_types[params->to].size));
    }
    if (!fits)
        lb_error_set(why, "a function with the %s ABI cannot serve this %s of %s; use %sa plugin",
                     lb_abi_names[kernel->variant], op->name, lb_types[params->in[0]].name,
                     by_arrays ? "the array ABI (--abi array) or " : "");
    return fits ? LB_FITS : LB_LACKS;
}

static bool replay(const lb_kernel *kernel, const char *flags[LB_REPLAY_WORDS]) {
    const char *label = strcmp(kernel->label, kernel->name) != 0 ? "--label" : NULL;
    memcpy(flags,
           (const char *[LB_REPLAY_WORDS]){"--lib", kernel->path, "--symbol", kernel->name, label,
                                           kernel->label},
           LB_REPLAY_WORDS * sizeof *flags);
    return kernel->variant == LB_SCALAR_ABI;
}

static bool find(const lb_kernel *kernel, lb_opened *opened, lb_reply *reply, lb_error *error) {
    bool own;
    if (!lb_find_symbol(kernel, kernel->name, &opened->code, &own, error))
        return false;
    if (own)
        return true;
    if (!kernel->optional)
        return opened->code
                   ? lb_fail(error,
                             "%s does not itself define \"%s\"; a library that it links does",
                             kernel->path, kernel->name)
                   : lb_fail(error, LB_NO_SYMBOL, kernel->path, kernel->name);
    reply->status = LB_PLUGIN_UNSUPPORTED;
    lb_append(reply->message, sizeof reply->message, "the library has no \"%.200s\"", kernel->name);
    return true;
}

lb_kernel lb_symbol_kernel(const char *library, const char *name, lb_abi abi) {
    static const lb_kernel_kind kind = {.shares_buffers = true,
                                        .fit = fit,
                                        .describe = lb_describe_library,
                                        .replay = replay,
                                        .open = find,
                                        .call = run};
    return (lb_kernel){.kind = &kind,
                       .label = name,
                       /* A scalar function sees nothing of a call. */
                       .repeats = abi == LB_SCALAR_ABI ? LB_NO_REPEATS : LB_DENSE_REPEATS,
                       .variant = (int)abi,
                       .path = library,
                       .name = name};
}
