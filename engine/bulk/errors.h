/* The error of each result of a block, with their sums and maxima. */
#ifndef LB_ENGINE_BULK_ERRORS_H
#define LB_ENGINE_BULK_ERRORS_H

#include "engine/bulk/census.h"

enum { LB_CLASSES = 16 }; /* arrays are padded with zeros to a multiple of this */

typedef struct {
    /* In ULP. The error is within `radius` of `error`; both are 0 where nothing is measured. */
    _Alignas(64) double error[LB_BLOCK];
    double radius[LB_BLOCK];
    double unit[LB_BLOCK], weight[LB_BLOCK]; /* turn an error into abs and into rel */
    uint8_t state[LB_BLOCK];
    size_t padded;
    bool is_rough; /* as with a band: a fine error counts as 0, and a bin need not be certain */

    uint64_t measured, wrong;
    double sum, rels;                /* of the errors, and of the rel figures */
    long double squares;             /* of abs */
    double most, most_abs, most_rel; /* upper bounds */
} lb_errors;

/* The caller sets `state` and `is_rough`. Unless `masked`, every result is measured. False if
 * doubles cannot hold the figures, which happens only in f64. */
bool lb_measure_errors(const lb_judge *judge, const lb_block *block, bool masked,
                       lb_errors *errors);

/* Whether a measured result is wrong, by the bits that give a value its size. Two zeros that differ
 * are measured only where both are right. */
#define LB_DIFFER(got, want, size_bits)                                                            \
    (((got) != (want)) & ((((got) | (want)) & (size_bits)) != 0))

LB_INLINE uint64_t lb_size_bits(const lb_type_info *type) {
    return ~(type->kind == LB_FLOAT ? type->sign : 0);
}

#endif
