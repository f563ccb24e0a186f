/* The op table: all that the harness knows about an op is in its row. */
#ifndef LB_ENGINE_OPS_H
#define LB_ENGINE_OPS_H

#include <lastbit/kernels.h>

#include "engine/axis.h"
#include "engine/call.h"
#include "ref/oracle.h"

/* The case fields that only some ops take. */
enum { LB_CAST_FIELDS = 1, LB_LAYOUT_FIELDS = 2, LB_COUNT_FIELD = 4 };

enum { LB_MAX_POINTS = 16, LB_FAMILY_COUNT = LB_TUNED + 1 };

typedef lb_status lb_builtin_function(lb_family family, const lb_call *call);
/* Fails, with the reason, if a built-in kernel refuses a call that the reference accepts. */
typedef bool lb_accepts_function(lb_family family, const lb_params *params,
                                 const lb_placement *placement, lb_error *error);
/* The magnitudes at which something changes, for gen.edges. Returns how many. */
typedef size_t lb_points_function(const lb_params *params, long double points[LB_MAX_POINTS]);
/* The inputs of one call on or beside a rounding boundary, for gen.ties. */
typedef void lb_tie_function(const lb_params *params, uint64_t seed, lb_value in[LB_MAX_INPUTS]);

typedef struct lb_op {
    const char *name;
    int inputs;
    unsigned fields;
    lb_mode mode;      /* the default, or the fixed one of an op without that field */
    lb_axis_kind axis; /* how its charts show the inputs */

    lb_type_set types;
    const lb_reference *reference[LB_KIND_COUNT]; /* by the input's kind; none for layouts */

    lb_type_set builtin_types;
    unsigned families; /* one bit each; none if the op is for outside kernels only */
    lb_builtin_function *builtin;
    lb_accepts_function *accepts; /* may be null, as may the rest */

    lb_points_function *points;
    lb_tie_function *tie;
} lb_op;

extern const lb_op lb_ops[];
extern const size_t lb_op_count;
extern const char *const lb_family_names[]; /* ends with a null */

bool lb_op_find(const char *name, const lb_op **op, lb_error *error);
bool lb_op_has_family(const lb_op *op, lb_family family);

/* Fails, with the reason, if the built-in kernel lacks the op or refuses such a call. */
bool lb_builtin_accepts(const lb_op *op, lb_family family, const lb_params *params,
                        const lb_placement *placement, lb_error *error);

static inline const lb_reference *lb_op_reference(const lb_op *op, lb_type type) {
    return op->reference[lb_types[type].kind];
}

typedef struct {
    char text[96];
} lb_params_text;

/* "to=f16 mode=rint sat=false", or the same as flags: " --to f16 --mode rint". */
lb_params_text lb_format_params(const lb_op *op, const lb_params *params);
lb_params_text lb_format_flags(const lb_op *op, const lb_params *params);

/* The functions that the rows name. */
lb_builtin_function lb_call_ndtri, lb_call_asin, lb_call_cast, lb_call_round, lb_call_div,
    lb_call_layout;
lb_accepts_function lb_ndtri_accepts, lb_cast_accepts;
lb_points_function lb_ndtri_points, lb_asin_points, lb_cast_points, lb_round_points, lb_exp_points,
    lb_exp2_points, lb_log_points, lb_root_points, lb_wave_points, lb_arc_points, lb_erf_points,
    lb_erfinv_points;
lb_tie_function lb_cast_tie, lb_round_tie, lb_div_tie;

#endif
