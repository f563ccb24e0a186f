/* What selects one function out of an op: its types, and the fields of casts and layouts. */
#ifndef LB_CORE_PARAMS_H
#define LB_CORE_PARAMS_H

#include "core/tensor.h"

enum { LB_MAX_INPUTS = 2, LB_MODE_COUNT = LB_NONE + 1, LB_PATTERN_COUNT = LB_SCALE_B_DN + 1 };

typedef struct {
    lb_type type; /* of the inputs */
    lb_type to;   /* of the output */
    lb_mode mode;
    bool sat;
    lb_pattern pattern;
    int64_t c0; /* 0: the default for the type */
    bool unpack;
} lb_params;

/* In the order of their enums, and ending with a null. */
extern const char *const lb_mode_names[];
extern const char *const lb_pattern_names[];
extern const char *const lb_status_names[];
extern const char *const lb_direction_names[];

typedef struct {
    char text[LB_MAX_RANK * 21];
} lb_shape_text;

/* "17x31", or "scalar". */
lb_shape_text lb_format_shape(const lb_shape *shape);

bool lb_same_shape(const lb_shape *a, const lb_shape *b);

#endif
