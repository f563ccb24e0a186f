/* What is due, and what else is right, for one scale, element or product. This is the definition,
 * which docs/blocks.md gives in words. */
#ifndef LB_REF_BLOCKS_RULES_H
#define LB_REF_BLOCKS_RULES_H

#include "core/array.h"
#include "core/params.h"

typedef struct {
    const lb_params *params;
    const lb_type_info *wide, *data, *scale;  /* the first is that of x, or of the product */
    double top;                               /* Q, the elements' largest value */
    double largest;                           /* which stands for Q in a scale */
    double eps;                               /* the least that a maximum counts as */
    double whole;                             /* D; 1 if there is none */
    double data_value[256], scale_value[256]; /* by their bits, for a type of one byte */
} lb_format;

static inline double lb_largest_of(const lb_type_info *type) {
    return (double)lb_size_of(type, type->largest);
}

void lb_format_start(lb_format *format, const lb_params *params);

static inline double lb_scale_value(const lb_format *format, uint64_t bits) {
    float x;
    memcpy(&x, &(uint32_t){(uint32_t)bits}, sizeof x);
    return format->scale->size == 1 ? format->scale_value[bits] : x;
}

/* What a row's terms allow. */
typedef struct {
    bool flushes_inputs, flushes_outputs, any_nonfinite;
    int bits; /* of `compute` */
} lb_leeway;

/* Of the significand of an element times its scale. */
int lb_scaled_bits(lb_type data, lb_type scale);
/* Whether each result has one right value, and no band. */
bool lb_is_bit_exact(const lb_params *params, int bits);

typedef struct {
    double most; /* the largest finite magnitude */
    bool has_nan, has_infinity;
} lb_contents;

typedef enum { LB_CALLED_RIGHT, LB_CALLED_WRONG, LB_CALLED_ALLOWED } lb_ruling;

/* A bit for each rule under which the byte is right for a finite maximum. */
unsigned lb_rules_giving(const lb_format *format, double most, uint64_t byte);

/* Those for an element or a product take the block's scale times D. */
uint64_t lb_due_scale(const lb_format *format, lb_contents block);
uint64_t lb_due_element(const lb_format *format, double x, double scale);
uint64_t lb_due_product(const lb_format *format, double element, double scale);

lb_ruling lb_rule_on_scale(const lb_format *format, const lb_leeway *leeway, lb_contents block,
                           uint64_t got);
/* The caller applies nonfinite=any, which covers the whole block. */
lb_ruling lb_rule_on_element(const lb_format *format, const lb_leeway *leeway, double x,
                             double scale, double got);
lb_ruling lb_rule_on_product(const lb_format *format, const lb_leeway *leeway, double element,
                             double scale, double got);

#endif
