/* The watch's loops over a call's buffers. Their cost is the memory's, so some do two jobs. */
#ifndef LB_ENGINE_RUN_PASSES_H
#define LB_ENGINE_RUN_PASSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each byte of an output before the call. It makes a large number in every type, so a kernel that
 * adds to its output is caught. */
enum { LB_FILL = 0xdb };

/* Whether an element of `size` bytes is all fill. */
bool lb_holds_fill(const void *array, size_t size, size_t count);

/* If all `count` > 0 elements have one value, other than the fill, replaces them by the fill. */
bool lb_refill_if_constant(void *array, size_t size, size_t count);

/* Fills `bytes` bytes with copies of a pattern, starting `skipped` bytes into it. */
void lb_tile(void *out, size_t bytes, const void *pattern, size_t period, size_t skipped);

/* Whether they still are such copies. */
bool lb_is_tiled(const void *array, size_t bytes, const void *pattern, size_t period,
                 size_t skipped);

/* These two are for 32-bit elements. The second says whether they still count up from `first`, and
 * replaces them by the `count` that follow. */
void lb_count_up(uint32_t first, size_t count, void *out);
bool lb_check_and_advance(uint32_t first, size_t count, void *array);

#endif
