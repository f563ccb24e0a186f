/* Calls a plain C function on each element. */
#include "engine/kernel.h"

/* How C passes a value: 16-bit floats as uint16_t, and every integer in a whole register. */
typedef enum { AS_FLOAT, AS_DOUBLE, AS_INTEGER } passing;

static passing passing_of(lb_type type) {
    return type == LB_F32 ? AS_FLOAT : type == LB_F64 ? AS_DOUBLE : AS_INTEGER;
}

bool lb_symbol_accepts(const lb_op *op, const lb_params *params, lb_error *error) {
    if (op->fields & LB_LAYOUT_FIELDS || lb_types[params->type].kind == LB_COMPLEX)
        return lb_fail(error, "a scalar function cannot serve %s in %s; use a plugin", op->name,
                       lb_types[params->type].name);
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

void lb_symbol_call(void *function, const lb_call *call) {
    const lb_operand *a = &call->operand[0], *b = &call->operand[1], *y = &call->operand[LB_OUT];
    size_t count = (size_t)call->count;
    PASSINGS(CALL)
}
