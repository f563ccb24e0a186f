/* A spec cuts the inputs into regions, each with its own bounds. As text, it is
 *
 *     where=abs(x) <= pi | max_abs=2^-11; where=abs(x) > 1e5 | any=true; max_ulp=3 + 2*abs(x) */
#ifndef LB_ENGINE_OPS_SPEC_H
#define LB_ENGINE_OPS_SPEC_H

#include <stddef.h>

#include "ref/exact/measure.h"

enum { LB_MAX_REGIONS = 16, LB_MAX_SPEC = 1000 };

/* The first four are formulas. */
typedef enum {
    LB_MAX_ULP,
    LB_MAX_ABS,
    LB_MAX_REL,
    LB_WHERE,
    LB_ANY,
    LB_STRICT,
    LB_ROUNDS,
    LB_UNIT,
    LB_REGION_KEYS
} lb_region_key;
enum { LB_BOUNDS = LB_WHERE };
extern const char *const lb_region_keys[]; /* ends with a null */

typedef struct {
    const char *text[LB_REGION_KEYS]; /* each may be null */
    bool any, strict;
    lb_scale unit, rounds; /* that of max_ulp; that of `rounds`, if it is given */
} lb_region_terms;

/* It points into itself, so it cannot be copied. */
typedef struct {
    int count;
    unsigned reads; /* a bit for each input that a formula uses */
    lb_region_terms region[LB_MAX_REGIONS];
    char room[LB_MAX_SPEC + 1];
} lb_spec;

/* It takes any name in a formula, since only an op gives those their meaning. */
bool lb_parse_spec(const char *text, lb_spec *spec, lb_error *error);
/* Holds the names to an op's, and makes `reads` right for it. */
bool lb_bind_spec(lb_spec *spec, const lb_params *params, bool has_regions, lb_error *error);

/* A bound on its own. It fails for a constant that is negative or NaN. The params may be null. */
bool lb_check_bound(const char *text, const lb_params *params, unsigned *reads, lb_error *error);

/* Adds "key=value" to the region that the text ends with; a region starts after lb_end_region. */
void lb_add_to_region(char *text, size_t size, const char *key, const char *value);
void lb_end_region(char *text, size_t size);

/* A region's terms but for its `where`, such as "max_abs=2^-11". */
void lb_describe_region(const lb_region_terms *region, char *text, size_t size);

#endif
