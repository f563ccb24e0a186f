/* The inner loops, each compiled once per instruction set. They check nothing, and `count` is a
 * positive multiple of LB_LOOP_STEP: their callers pad the last elements. */
#ifndef LB_IMPL_LOOPS_H
#define LB_IMPL_LOOPS_H

#include <lastbit/kernels.h>

#include "core/simd/isa.h"
#include "core/type.h"

enum { LB_LOOP_STEP = 64 }; /* elements in a batch of the widest vectors */

typedef struct {
    lb_type from, to;
    lb_mode mode;
    bool saturate;
    bool device; /* follow the 3510 where it departs from IEEE 754 */
} lb_loop_options;

typedef void lb_unary_loop(char *dst, const char *src, size_t count, lb_loop_options options);
typedef void lb_binary_loop(char *dst, const char *a, const char *b, size_t count, lb_type type);
/* Whether `bits` is one of the `count` elements of `size` bytes. Takes any count. */
typedef bool lb_search_loop(const char *src, size_t count, size_t size, uint64_t bits);

LB_DECLARE(lb_unary_loop, lb_asin_3510);
LB_DECLARE(lb_unary_loop, lb_asin_cann92);
LB_DECLARE(lb_unary_loop, lb_asin_tuned);
LB_DECLARE(lb_unary_loop, lb_ndtri_3510);
LB_DECLARE(lb_unary_loop, lb_ndtri_tuned);
LB_DECLARE(lb_unary_loop, lb_cast_loop);
LB_DECLARE(lb_unary_loop, lb_round_loop);
LB_DECLARE(lb_binary_loop, lb_div_loop);
LB_DECLARE(lb_search_loop, lb_contains);

#endif
