/* The inner loops, each compiled once per instruction set. They check nothing. */
#ifndef LB_IMPL_LOOPS_H
#define LB_IMPL_LOOPS_H

#include <lastbit/kernels.h>

#include "core/simd/isa.h"
#include "core/type.h"
#include "impl/rows.h"

enum { LB_LOOP_STEP = 64 }; /* elements in a batch of the widest vectors */

typedef struct {
    lb_type from, to;
    lb_mode mode;
    bool saturate;
    bool device;  /* follow the 3510 where it departs from IEEE 754 */
    bool nibbles; /* the 4-bit side has two elements in a byte */
} lb_loop_options;

/* `count` is a positive multiple of LB_LOOP_STEP: the caller pads the last elements. */
typedef void lb_unary_loop(char *dst, const char *src, size_t count, lb_loop_options options);
/* Whether `bits` is one of the `count` elements of `size` bytes. Takes any count. */
typedef bool lb_search_loop(const char *src, size_t count, size_t size, uint64_t bits);

LB_DECLARE(lb_unary_loop, lb_asin_3510);
LB_DECLARE(lb_unary_loop, lb_asin_cann92);
LB_DECLARE(lb_unary_loop, lb_asin_tuned);
LB_DECLARE(lb_unary_loop, lb_ndtri_3510);
LB_DECLARE(lb_unary_loop, lb_ndtri_tuned);
LB_DECLARE(lb_unary_loop, lb_cast_loop);
LB_DECLARE(lb_unary_loop, lb_small_cast_loop);
LB_DECLARE(lb_unary_loop, lb_hifloat8_loop);
LB_DECLARE(lb_unary_loop, lb_round_loop);
LB_DECLARE(lb_rows_loop, lb_div_loop);
LB_DECLARE(lb_rows_loop, lb_div_complex_loop);
LB_DECLARE(lb_rows_loop, lb_div_by_integer_loop); /* for one divisor a row */
LB_DECLARE(lb_rows_loop, lb_quotients_fit);       /* false at MIN / -1; writes nothing */
LB_DECLARE(lb_search_loop, lb_contains);

#endif
