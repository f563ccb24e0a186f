/* For a count in words: printf("%zu call%s", calls, lb_plural(calls)). */
#ifndef LB_CORE_PLURAL_H
#define LB_CORE_PLURAL_H

#include <stdint.h>

static inline const char *lb_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
