/* A type is one row of data. Everything that handles bits reads that row. */
#ifndef LB_CORE_TYPE_H
#define LB_CORE_TYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <lastbit/types.h>

#define LB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { LB_TYPE_COUNT = LB_U64 + 1 };

typedef enum { LB_FLOAT, LB_INTEGER, LB_COMPLEX, LB_KIND_COUNT } lb_kind;

typedef struct {
    const char *name;
    const char *aliases[3];
    lb_kind kind;
    size_t size;       /* bytes in an element */
    lb_type part;      /* of a complex type; otherwise the type itself */
    int fraction_bits; /* stored bits of a float's significand */
    int exponent_bits; /* of a float */
    uint64_t sign;     /* the sign bit; 0 for an unsigned type */
    uint64_t infinity; /* of a float */
    uint64_t all_ones; /* every bit of a real element */
} lb_type_info;

extern const lb_type_info lb_types[LB_TYPE_COUNT];

/* A set of types, one bit each. */
typedef uint32_t lb_type_set;
#define LB_TYPE_BIT(type) ((lb_type_set)1 << (type))
#define LB_NARROW_FLOATS (LB_TYPE_BIT(LB_F16) | LB_TYPE_BIT(LB_BF16) | LB_TYPE_BIT(LB_F32))
#define LB_FLOATS (LB_NARROW_FLOATS | LB_TYPE_BIT(LB_F64))
#define LB_ALL_TYPES (LB_TYPE_BIT(LB_TYPE_COUNT) - 1)
#define LB_REAL_TYPES (LB_ALL_TYPES & ~(LB_TYPE_BIT(LB_C64) | LB_TYPE_BIT(LB_C128)))

static inline bool lb_type_in(lb_type type, lb_type_set set) {
    return (unsigned)type < LB_TYPE_COUNT && (set & LB_TYPE_BIT(type)) != 0;
}

static inline const lb_type_info *lb_part_of(lb_type type) {
    return &lb_types[lb_types[type].part];
}

static inline int lb_part_count(lb_type type) {
    return lb_types[type].kind == LB_COMPLEX ? 2 : 1;
}

/* A float's normal binades are [2^emin, 2^(emin+1)) to [2^emax, 2^(emax+1)). */
static inline int lb_emax(const lb_type_info *type) {
    return (1 << (type->exponent_bits - 1)) - 1;
}

static inline int lb_emin(const lb_type_info *type) {
    return 1 - lb_emax(type);
}

#endif
