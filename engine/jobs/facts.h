/* Where and how a run was made. A run that was resumed, or split, may have several values a key. */
#ifndef LB_ENGINE_JOBS_FACTS_H
#define LB_ENGINE_JOBS_FACTS_H

#include <stdint.h>

#include "core/arena.h"

typedef struct {
    const char *key, *value;
} lb_fact;

/* A zeroed one is empty. */
typedef struct {
    lb_arena arena;
    lb_fact *item;
    size_t count;
    bool failed; /* memory ran out */
} lb_facts;

/* Adds a value to the key's, unless it is among them. After sixteen comes a last one, "...". */
LB_PRINTF(3) void lb_facts_add(lb_facts *facts, const char *key, const char *format, ...);
void lb_facts_add_time(lb_facts *facts, const char *key, int64_t seconds_since_1970);
/* The key's first value; null if it has none. */
const char *lb_facts_find(const lb_facts *facts, const char *key);

#endif
