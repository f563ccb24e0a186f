/* Calls a plain C function: on each element, on whole arrays, or on one register at a time. */
#include "engine/kernel.h"

/* How C passes a value: 16-bit floats as uint16_t, and every integer in a whole register. */
typedef enum { AS_FLOAT, AS_DOUBLE, AS_INTEGER } passing;

static passing passing_of(lb_type type) {
    return type == LB_F32 ? AS_FLOAT : type == LB_F64 ? AS_DOUBLE : AS_INTEGER;
}

const char *const lb_abi_names[] = {"scalar", "array", "v128", "v256", "v512", NULL};

bool lb_symbol_accepts(lb_abi abi, const lb_op *op, const lb_params *params, lb_error *error) {
    const lb_type_info *type = &lb_types[params->type];
    if (op->fields & LB_LAYOUT_FIELDS || (abi != LB_ARRAY_ABI && type->kind == LB_COMPLEX) ||
        (abi > LB_ARRAY_ABI && type->size != lb_types[params->to].size))
        return lb_fail(error, "a function with the %s ABI cannot serve this %s of %s; use a plugin",
                       lb_abi_names[abi], op->name, type->name);
    return true;
}

#define DEFINE_MOVES(c_type)                                                                       \
    static inline c_type load_##c_type(const lb_operand *from, size_t i) {                         \
        c_type x;                                                                                  \
        memcpy(&x, (const char *)from->data + i * sizeof x, sizeof x);                             \
        return x;                                                                                  \
    }                                                                                              \
    static inline void store_##c_type(const lb_operand *to, size_t i, c_type x) {                  \
        memcpy((char *)to->data + i * sizeof x, &x, sizeof x);                                     \
    }
DEFINE_MOVES(float)
DEFINE_MOVES(double)

/* Extended by its sign, as a caller of a function with a narrow parameter must. */
static inline uint64_t load_uint64_t(const lb_operand *from, size_t i) {
    const lb_type_info *type = &lb_types[from->type];
    uint64_t sign = type->kind == LB_INTEGER ? type->sign : 0;
    return (lb_load_bits(from->data, type->size, i) ^ sign) - sign;
}

static inline void store_uint64_t(const lb_operand *to, size_t i, uint64_t x) {
    lb_store_bits(to->data, lb_types[to->type].size, i, x);
}

#define PASSINGS(X) X(AS_FLOAT, float) X(AS_DOUBLE, double) X(AS_INTEGER, uint64_t)

#define UNARY(in, out)                                                                             \
    for (size_t i = 0; i < count; i++)                                                             \
    store_##out(y, i, ((out(*)(in))function)(load_##in(a, i)))

#define CALL(way, in)                                                                              \
    if (passing_of(a->type) == (way)) {                                                            \
        if (call->op->inputs == 2)                                                                 \
            for (size_t i = 0; i < count; i++)                                                     \
                store_##in(y, i, ((in(*)(in, in))function)(load_##in(a, i), load_##in(b, i)));     \
        else if (passing_of(y->type) == AS_FLOAT)                                                  \
            UNARY(in, float);                                                                      \
        else if (passing_of(y->type) == AS_DOUBLE)                                                 \
            UNARY(in, double);                                                                     \
        else                                                                                       \
            UNARY(in, uint64_t);                                                                   \
    }

static void call_scalar(void *function, const lb_call *call) {
    const lb_operand *a = &call->operand[0], *b = &call->operand[1], *y = &call->operand[LB_OUT];
    size_t count = (size_t)call->count;
    PASSINGS(CALL)
}

/* Registers are passed alike whatever their lanes hold. A last one is filled up with copies. */
#define DEFINE_VECTOR_CALL(bytes, attributes)                                                      \
    attributes static void call_##bytes(void *function, const lb_call *call) {                     \
        typedef float vector __attribute__((vector_size(bytes)));                                  \
        size_t size = lb_types[call->params.type].size, end = (size_t)call->count * size;          \
        const char *a = call->operand[0].data, *b = call->operand[call->op->inputs - 1].data;      \
        char *out = call->operand[LB_OUT].data;                                                    \
        for (size_t at = 0; at < end; at += (bytes)) {                                             \
            vector x = {0}, y = {0};                                                               \
            bool whole = end - at >= (bytes);                                                      \
            if (whole) {                                                                           \
                memcpy(&x, a + at, bytes);                                                         \
                memcpy(&y, b + at, bytes);                                                         \
            }                                                                                      \
            for (size_t i = 0; !whole && i < (bytes); i++) {                                       \
                ((char *)&x)[i] = a[at + i % (end - at)];                                          \
                ((char *)&y)[i] = b[at + i % (end - at)];                                          \
            }                                                                                      \
            x = call->op->inputs == 1 ? ((vector(*)(vector))function)(x)                           \
                                      : ((vector(*)(vector, vector))function)(x, y);               \
            if (whole)                                                                             \
                memcpy(out + at, &x, bytes);                                                       \
            else                                                                                   \
                memcpy(out + at, &x, end - at);                                                    \
        }                                                                                          \
    }

DEFINE_VECTOR_CALL(16, )
#ifdef __x86_64__
DEFINE_VECTOR_CALL(32, __attribute__((target("avx"))))
DEFINE_VECTOR_CALL(64, __attribute__((target("avx512f"))))
#endif

void lb_symbol_call(void *function, lb_abi abi, const lb_call *call, lb_reply *reply) {
    void *a = call->operand[0].data, *b = call->operand[1].data, *y = call->operand[LB_OUT].data;
    if (abi == LB_SCALAR_ABI) {
        call_scalar(function, call);
    } else if (abi == LB_ARRAY_ABI && call->op->inputs == 1) {
        ((void (*)(const void *, void *, size_t))function)(a, y, (size_t)call->count);
    } else if (abi == LB_ARRAY_ABI) {
        ((void (*)(const void *, const void *, void *, size_t))function)(a, b, y,
                                                                         (size_t)call->count);
    } else if (abi == LB_V128_ABI) {
        call_16(function, call);
#ifdef __x86_64__
    } else if (abi == LB_V256_ABI && __builtin_cpu_supports("avx")) {
        call_32(function, call);
    } else if (abi == LB_V512_ABI && __builtin_cpu_supports("avx512f")) {
        call_64(function, call);
#endif
    } else {
        reply->status = LB_PLUGIN_UNSUPPORTED;
        lb_append(reply->message, sizeof reply->message, "this CPU has no %s registers",
                  lb_abi_names[abi]);
    }
}
