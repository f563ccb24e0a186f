/* Counts as users type them. */
#ifndef LB_CORE_COUNT_H
#define LB_CORE_COUNT_H

#include <stdint.h>

/* Reads such as 100000, 1e5, 2.5e6 or 2^20, exactly. Returns what follows; null if the text starts
 * with no such number, or with one that is not whole or is past 2^64 - 1. */
const char *lb_read_count(const char *text, uint64_t *count);

#endif
