#include "engine/kernels/symbol.h"

#include "core/array.h"
#include "engine/kernels/shared_library.h"

const char *const lb_abi_names[] = {"scalar", "array", "v128", "v256", "v512", NULL};

/* On x86-64 and AArch64, float and double arguments fill one row of registers and all others
 * another, whatever their order, and a function ignores the registers that it has no parameter for.
 * So one signature serves for every scalar function. A narrower value is a register's low bits. */
#define REGISTERS double, double, double, uint64_t, uint64_t, uint64_t

static bool is_passed_as_float(lb_type type) {
    return type == LB_F32 || type == LB_F64;
}

/* Integers are extended by their sign, as the caller of a function with a narrow parameter must. */
static void call_on_any(const void *function, const lb_call *call) {
    const lb_operand *out = &call->operand[LB_OUT];
    for (size_t i = 0; i < (size_t)call->count; i++) {
        double x[LB_MAX_INPUTS] = {0}, *next_x = x;
        uint64_t n[LB_MAX_INPUTS] = {0}, *next_n = n;
        for (const lb_operand *in = call->operand; in < call->operand + call->op->inputs; in++) {
            const lb_type_info *type = &lb_types[in->type];
            uint64_t bits = lb_load_bits(in->data, type->size, i),
                     sign = type->kind == LB_INTEGER ? type->sign : 0;
            if (is_passed_as_float(in->type))
                *next_x++ = lb_double_of(bits);
            else
                *next_n++ = (bits ^ sign) - sign;
        }
        lb_store_bits(
            out->data, lb_types[out->type].size, i,
            is_passed_as_float(out->type)
                ? lb_bits_of(((double (*)(REGISTERS))function)(x[0], x[1], x[2], n[0], n[1], n[2]))
                : ((uint64_t(*)(REGISTERS))function)(x[0], x[1], x[2], n[0], n[1], n[2]));
    }
}

/* The kind that is swept most has a loop of its own. */
static void call_on_elements(const void *function, const lb_call *call) {
    typedef float __attribute__((may_alias, aligned(1))) element;
    const element *x = call->operand[0].data;
    element *y = call->operand[LB_OUT].data;
    if (call->op->inputs > 1 || call->operand[0].type != LB_F32 ||
        call->operand[LB_OUT].type != LB_F32)
        call_on_any(function, call);
    else
        for (size_t i = 0, count = (size_t)call->count; i < count; i++)
            y[i] = ((float (*)(float))function)(x[i]);
}

/* The inputs, the output and the count are all passed alike. */
static void call_on_arrays(const void *function, const lb_call *call) {
    uintptr_t word[LB_MAX_INPUTS + 2] = {0};
    for (int i = 0; i < call->op->inputs; i++)
        word[i] = (uintptr_t)call->operand[i].data;
    word[call->op->inputs] = (uintptr_t)call->operand[LB_OUT].data;
    word[call->op->inputs + 1] = (uintptr_t)call->count;
    ((void (*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t))function)(
        word[0], word[1], word[2], word[3], word[4]);
}

/* Registers are passed alike whatever their lanes hold. A last one is filled up with copies. */
#define DEFINE_VECTOR_CALL(bytes, attributes)                                                      \
    attributes static void call_##bytes(const void *function, const lb_call *call) {               \
        typedef float vector __attribute__((vector_size(bytes)));                                  \
        size_t end = (size_t)call->count * lb_types[call->params.to].size;                         \
        char *out = call->operand[LB_OUT].data;                                                    \
        for (size_t at = 0; at < end; at += (bytes)) {                                             \
            vector x[LB_MAX_INPUTS] = {{0}};                                                       \
            bool whole = end - at >= (bytes);                                                      \
            for (int k = 0; k < call->op->inputs; k++) {                                           \
                const char *in = (const char *)call->operand[k].data + at;                         \
                if (whole)                                                                         \
                    memcpy(&x[k], in, bytes);                                                      \
                for (size_t i = 0; !whole && i < (bytes); i++)                                     \
                    ((char *)&x[k])[i] = in[i % (end - at)];                                       \
            }                                                                                      \
            vector y = ((vector(*)(vector, vector, vector))function)(x[0], x[1], x[2]);            \
            if (whole)                                                                             \
                memcpy(out + at, &y, bytes);                                                       \
            else                                                                                   \
                memcpy(out + at, &y, end - at);                                                    \
        }                                                                                          \
    }

DEFINE_VECTOR_CALL(16, )
#ifdef __x86_64__
DEFINE_VECTOR_CALL(32, __attribute__((target("avx"))))
DEFINE_VECTOR_CALL(64, __attribute__((target("avx512f"))))
#endif

static bool run(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                lb_reply *reply, lb_error *error) {
    (void)error;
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
    bool fits = !op->moves;
    for (int i = 0; i < op->inputs && kernel->variant != LB_ARRAY_ABI; i++) {
        const lb_type_info *type = &lb_types[params->in[i]];
        fits &= type->kind != LB_COMPLEX && lb_types[params->to].kind != LB_COMPLEX &&
                !params->packed &&
                (kernel->variant == LB_SCALAR_ABI || type->size == lb_types[params->to].size);
    }
    if (!fits)
        lb_error_set(why, "a function with the %s ABI cannot serve this %s of %s; use %sa plugin",
                     lb_abi_names[kernel->variant], op->name, lb_types[params->in[0]].name,
                     op->moves ? "" : "the array ABI (--abi array) or ");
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
