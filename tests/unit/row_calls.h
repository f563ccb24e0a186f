/* Calls of a formula over rows, with seeded inputs that the tests see as doubles. */
#ifndef LB_TESTS_ROW_CALLS_H
#define LB_TESTS_ROW_CALLS_H

#include "tests/unit/support.h"

#include "core/random.h"
#include "ref/exact/record.h"
#include "ref/formulas/syntax.h"
#include "ref/tensors/band.h"
#include "ref/tensors/shapes.h"

enum { ROWS = 3, OTHER = 4, LONGEST = 130 }; /* OTHER is any axis but those two */

typedef struct {
    lb_formula_names names;
    lb_params params;
    lb_uses uses;
    char summed;
    lb_shape shape[LB_OPERANDS];
    void *data[LB_MAX_INPUTS];
    double *values[LB_MAX_INPUTS];
    lb_tensors *tensors;
    lb_band *band;
    lb_truth truth;
} row_call;

static inline lb_arithmetic all_in(lb_type type) {
    return (lb_arithmetic){lb_precision_of(type), lb_precision_of(type), 65536};
}

/* The params may be changed until the call is first bound. */
static inline row_call *new_call(const char *formula, lb_type in, lb_type to) {
    row_call *it = aligned_alloc(_Alignof(row_call), sizeof *it);
    assert_non_null(it);
    memset(it, 0, sizeof *it);
    SUCCEEDS(lb_check_formula(formula, 0, &it->names, &error));
    it->params = (lb_params){.formula = formula,
                             .signature = it->names.signature.text,
                             .inputs = it->names.inputs,
                             .outputs = it->names.outputs,
                             .to = to};
    SUCCEEDS(lb_find_uses(&it->params, &it->uses, &it->summed, &error));
    for (int i = 0; i < it->params.inputs; i++)
        it->params.in[i] = it->uses.positions >> i & 1 ? LB_I64 : in;
    return it;
}

static inline void free_call(row_call *it) {
    lb_band_free(it->band);
    lb_tensors_free(it->tensors);
    for (int i = 0; i < LB_MAX_INPUTS; i++) {
        free(it->data[i]);
        free(it->values[i]);
    }
    free(it);
}

/* Gives an input a shape, and returns the room for its values. */
static inline double *shape_input(row_call *it, int input, lb_shape shape) {
    size_t count = (size_t)lb_shape_count(&shape);
    free(it->data[input]);
    free(it->values[input]);
    it->shape[input] = shape;
    it->data[input] = calloc(count, lb_types[it->params.in[input]].size);
    it->values[input] = calloc(count, sizeof(double));
    assert_true(it->data[input] && it->values[input]);
    return it->values[input];
}

static inline void put(lb_type id, void *array, size_t index, double x) {
    const lb_type_info *type = &lb_types[id];
    lb_store_bits(array, type->size, index,
                  type->kind == LB_INTEGER ? (uint64_t)(int64_t)x
                  : id == LB_F64           ? lb_bits_of(x)
                  : isnan(x)               ? type->nan
                                           : lb_nearest_float(type, x));
}

static inline double value_in(lb_type id, const void *array, size_t index) {
    return (double)lb_to_real(&lb_types[id], lb_load_bits(array, lb_types[id].size, index));
}

/* Rounds the values to their types, and returns the number of results. */
static inline size_t bind_call(row_call *it, lb_arithmetic arithmetic) {
    for (int i = 0; i < it->params.inputs; i++)
        for (size_t k = 0; k < (size_t)lb_shape_count(&it->shape[i]); k++) {
            put(it->params.in[i], it->data[i], k, it->values[i][k]);
            it->values[i][k] = value_in(it->params.in[i], it->data[i], k);
        }
    if (!it->tensors) {
        assert_non_null(it->tensors = lb_tensors_new(&it->params));
        assert_non_null(it->band = lb_band_new(it->tensors, arithmetic));
    }
    SUCCEEDS(lb_tensor_shapes(&it->params, it->shape, NULL, &error));
    SUCCEEDS(lb_tensors_bind(it->tensors, it->shape, (const void *const *)it->data, &error));
    return (size_t)lb_shape_count(&it->shape[LB_OUT + it->params.output]);
}

/* The correctly rounded results, with the oracle's help where there is doubt. */
static inline const void *wanted(row_call *it, uint64_t first, size_t count) {
    lb_oracle *oracle = lb_tensors_oracle(it->tensors);
    SUCCEEDS(lb_tensors_truth(it->tensors, first, count, &it->truth, &error));
    for (size_t i = 0; i < count; i++) {
        lb_oracle_aim(oracle, first + i);
        if (it->truth.mark[i] == LB_IN_DOUBT)
            SUCCEEDS(lb_oracle_record(oracle, &(lb_value){0}, &it->truth, i, &error));
    }
    return it->truth.want;
}

/* For the results that the truth was last found for. */
static inline lb_fates fates_of(row_call *it, uint64_t first, size_t count, const double *results) {
    static uint64_t got[LB_BLOCK];
    lb_fates fates;
    for (size_t i = 0; i < count; i++)
        put(it->params.to, got, i, results[i]);
    SUCCEEDS(lb_band_weigh(it->band, first, count, got, &it->truth, &fates, &error));
    return fates;
}

typedef enum {
    SPREAD,
    POSITIVE,
    OFFSET,
    RISING,
    WHOLE,
    CONSTANT,
    SPARSE,
    CANCELLING,
    LOPSIDED, /* one value, and many that are each under a ULP of it */
    LEAST,    /* around the least normal */
    ROOT_OF_LEAST,
    ROOT_OF_LARGEST,
    LARGEST,
    ANY_SIZE,
    SPECIAL,
    KINDS
} kind;

static inline double draw_value(kind it, const lb_type_info *type, const double *row, int col,
                                uint64_t *state) {
    static const double specials[] = {NAN, INFINITY, -INFINITY, -INFINITY, 0, -0.0};
    double x = (double)(int64_t)lb_draw(state) * 0x1p-63;
    int top = ilogb((double)lb_size_of(type, type->largest));
    bool rare = lb_draw_below(state, 8) == 0;
    const double values[KINDS] = {
        [SPREAD] = 2 * x,
        [POSITIVE] = fabs(x),
        [OFFSET] = x - 64,
        [RISING] = col ? row[col - 1] + fabs(x) : -20,
        [WHOLE] = rint(15 * x),
        [CONSTANT] = col ? *row : x,
        [SPARSE] = rare ? x : 0,
        [CANCELLING] = col % 2 && !rare ? -row[col - 1] : ldexp(x, 6 - col % 13),
        [LOPSIDED] = col ? ldexp(0.99, -type->fraction_bits) : 1,
        [LEAST] = ldexp(x, type->emin + 2),
        [ROOT_OF_LEAST] = ldexp(x, type->emin / 2 - rare * type->fraction_bits),
        [ROOT_OF_LARGEST] = ldexp(x, top / 2),
        [LARGEST] = ldexp(x, top),
        [ANY_SIZE] = ldexp(x, lb_draw_between(state, type->emin - type->fraction_bits, top)),
        [SPECIAL] = rare ? specials[lb_draw_below(state, LB_COUNT(specials))] : x};
    return values[it];
}

/* The first input gets ROWS rows, and the others serve for all of those. */
static inline void draw_inputs(row_call *it, int length, kind first, kind others, uint64_t *state) {
    for (int i = 0; i < it->params.inputs; i++) {
        char letters[2];
        int own = lb_own_axes(it->params.signature, i, letters);
        lb_shape shape = {!i && own == 1, {ROWS}};
        for (int k = 0; k < own; k++, shape.rank++)
            shape.extent[shape.rank] = letters[k] == it->summed ? length
                                       : i || shape.rank        ? OTHER
                                                                : ROWS;
        double *x = shape_input(it, i, shape);
        *x = (double)lb_draw_below(state, (uint64_t)length); /* if it is a target */
        for (int64_t k = 0, col = 0; own && k < lb_shape_count(&shape); k++) {
            x[k] = draw_value(i ? others : first, &lb_types[it->params.in[i]], x + k - col,
                              (int)col, state);
            col = col + 1 < shape.extent[shape.rank - 1] ? col + 1 : 0;
        }
    }
}

#endif
