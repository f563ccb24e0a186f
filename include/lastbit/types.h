/* The vocabulary of the kernel library. Enumerators keep their numbers; new ones go at the end. */
#ifndef LASTBIT_TYPES_H
#define LASTBIT_TYPES_H

#include <stdint.h>

typedef enum {
    LB_F16,
    LB_BF16,
    LB_F32,
    LB_F64,
    LB_C64,  /* two f32: real, imaginary */
    LB_C128, /* two f64 */
    LB_I8,
    LB_I16,
    LB_I32,
    LB_I64,
    LB_U8,
    LB_U16,
    LB_U32,
    LB_U64,
    LB_BOOL, /* a byte, in which any set bit means true */

    /* Floats of up to 8 bits. A narrower one is the low bits of a byte. */
    LB_E4M3FN,
    LB_E5M2,
    LB_E4M3FNUZ,
    LB_E5M2FNUZ,
    LB_E8M0,
    LB_E2M1,
    LB_E1M2,
    LB_E2M3,
    LB_E3M2,
    LB_HIFLOAT8,

    LB_C32 /* two f16 */
} lb_type;

typedef enum {
    LB_OK = 0,
    LB_INVALID = 1, /* the call is refused for its arguments */
    LB_INNER = 2    /* the call is refused for its data: an integer quotient does not exist */
} lb_status;

typedef enum {
    LB_RINT,  /* to nearest, ties to even */
    LB_FLOOR, /* down */
    LB_CEIL,  /* up */
    LB_ROUND, /* to nearest, ties away from zero */
    LB_TRUNC, /* toward zero */
    LB_ODD,   /* toward zero, then set the last bit if inexact */
    LB_EVEN,  /* LB_RINT, which the device does in software */
    LB_ZERO,  /* LB_TRUNC, which the device does in software */
    LB_NONE   /* exact widening */
} lb_mode;

typedef enum {
    LB_ND,
    LB_DN,
    LB_ND_EXT,
    LB_DN_EXT,
    LB_NZ,
    LB_ZN,
    LB_ZZ,
    LB_NN,
    LB_SCALE_A_ND,
    LB_SCALE_A_DN,
    LB_SCALE_B_ND,
    LB_SCALE_B_DN,
    LB_NC1HWC0,
    LB_SWIZZLE_128X4
} lb_pattern;

/* An MX block's largest magnitude is m 2^E, with 1 <= m < 2. Its scale is 2^(E - emax), where emax
 * is the exponent of the elements' largest value Q. A rule says when it is twice that. */
typedef enum {
    LB_MX_FLOOR, /* never */
    LB_MX_CEIL,  /* if m > 1 */
    LB_MX_EVEN,  /* if m rounds to 2 at the elements' precision */
    LB_MX_RCEIL  /* if m 2^emax > Q */
} lb_mx_rule;

enum { LB_MAX_RANK = 32 };

/* Dense and row-major. Rank 0 is a scalar, and its shape may be null. */
typedef struct {
    void *data;
    lb_type type;
    int rank;
    const int64_t *shape;
} lb_tensor;

#endif
