/* The estimates of ops over rows agree with their oracle, and each right result is in its band. */
#include "tests/unit/support.h"

#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "ref/exact/record.h"
#include "ref/formulas/row_ops.h"
#include "ref/formulas/syntax.h"
#include "ref/tensors/band.h"
#include "ref/tensors/shapes.h"

typedef enum { SPREAD, OFFSET, LARGE, WHOLE, CONSTANT, SPARSE, SPECIAL, KINDS } kind;

static double draw(kind it, uint64_t *state, bool is_first) {
    static const double specials[] = {NAN, INFINITY, -INFINITY, 0, 1e-40, 1e30};
    double x = (double)lb_draw_between(state, -(1 << 28), 1 << 28) * 0x1p-27;
    if (it == WHOLE)
        return rint(x);
    if (!is_first)
        return x;
    bool rare = lb_draw_below(state, 12) == 0;
    return it == OFFSET            ? x + 64
           : it == LARGE           ? x * 400
           : it == CONSTANT        ? 0.3
           : it == SPARSE          ? x * rare
           : it == SPECIAL && rare ? specials[lb_draw_below(state, LB_COUNT(specials))]
                                   : x;
}

static void *fill(lb_type id, const lb_shape *shape, kind it, uint64_t *state, bool is_first) {
    const lb_type_info *type = &lb_types[id];
    size_t count = (size_t)lb_shape_count(shape);
    void *data = malloc(count * type->size);
    assert_non_null(data);
    for (size_t i = 0; i < count; i++) {
        double x = draw(it, state, is_first);
        lb_store_bits(data, type->size, i,
                      type->kind == LB_INTEGER ? i % 2
                      : id == LB_F64           ? lb_bits_of(x)
                                               : lb_nearest_float(type, x));
    }
    return data;
}

static void compare(const lb_params *params, lb_tensors *tensors, lb_band *band, size_t count) {
    static lb_truth truth;
    lb_fates fates;
    lb_error error;
    lb_oracle *oracle = lb_tensors_oracle(tensors);
    size_t doubts = 0;
    assert_true(lb_tensors_truth(tensors, 0, count, &truth, &error));
    for (size_t i = 0; i < count; i++) {
        lb_oracle_aim(oracle, i);
        doubts += truth.mark[i] == LB_IN_DOUBT;
        if (!(truth.mark[i] == LB_IN_DOUBT
                  ? lb_oracle_record(oracle, &(lb_value){0}, &truth, i, &error)
                  : lb_oracle_audit(oracle, &(lb_value){0}, &truth, i, &error)))
            fail_msg("%s in %s, result %zu: %s", params->formula, lb_types[*params->in].name, i,
                     error.message);
    }
    assert_true(doubts <= (params->to == LB_F64 ? 4 + count / 5 : 2));
    assert_true(lb_band_weigh(band, 0, count, truth.want, &truth, &fates, &error));
    for (size_t i = 0; i < count; i++)
        if (fates.fate[i] == LB_OUT_OF_BAND)
            fail_msg("%s in %s: result %zu is out of its band", params->formula,
                     lb_types[*params->in].name, i);
    assert_true(fates.used < 1e-3);
}

static void try_formula(const char *formula, const char *signature, lb_type type, bool is_whole) {
    lb_formula_names names;
    lb_error error;
    assert_true(lb_check_formula(formula, 0, &names, &error));
    lb_params params = {.formula = formula,
                        .signature = signature ? signature : names.signature.text,
                        .inputs = names.inputs,
                        .outputs = 1,
                        .to = is_whole ? LB_I64 : type};
    lb_uses uses;
    char summed;
    assert_true(lb_find_uses(&params, &uses, &summed, &error));
    for (int i = 0; i < names.inputs; i++)
        params.in[i] = uses.positions >> i & 1 ? LB_I64 : type;
    lb_precision precision = lb_precision_of(type == LB_F64 ? LB_F64 : LB_F32);
    lb_tensors *tensors = lb_tensors_new(&params);
    lb_band *band = lb_band_new(tensors, (lb_arithmetic){precision, precision, 65536});
    uint64_t state = lb_hash_text(type, formula);
    for (int round = 0; round < 2 * KINDS; round++) {
        lb_shape shape[LB_OPERANDS];
        void *data[LB_MAX_INPUTS];
        for (int i = 0; i < names.inputs; i++) {
            char letters[2];
            int own = lb_own_axes(params.signature, i, letters);
            shape[i] = (lb_shape){!(uses.weights >> i & 1), {2}};
            for (int k = 0; k < own; k++)
                shape[i].extent[shape[i].rank++] =
                    letters[k] == summed ? (round < KINDS ? 3 : 67) : 2 + letters[k] % 3;
            data[i] = fill(params.in[i], &shape[i], round % KINDS, &state, i == 0);
        }
        assert_true(lb_tensor_shapes(&params, shape, NULL, &error));
        assert_true(lb_tensors_bind(tensors, shape, (const void *const *)data, &error));
        compare(&params, tensors, band, (size_t)lb_shape_count(&shape[LB_OUT]));
        for (int i = 0; i < names.inputs; i++)
            free(data[i]);
    }
    lb_band_free(band);
    lb_tensors_free(tensors);
}

static const lb_type types[] = {LB_BF16, LB_F32, LB_F64};

static void test_the_catalogue(void **state) {
    (void)state;
#define TRY(op, count, inputs, signature, result, ...)                                             \
    try_formula(#inputs " -> " #op #inputs, signature, types[i], *#result == 'P');
    for (size_t i = 0; i < LB_COUNT(types); i++) {
        LB_ROW_OPS(TRY)
    }
}

static void test_formulas(void **state) {
    static const char *const formulas[] = {
        "(a, b) -> sum(a*b)/sqrt(sum(a^2)*sum(b^2))", "(a, b, c) -> gelu(a @ b + c)",
        "(q, k, v) -> softmax(causal(5*tanh(scores(q, k)/5))) @ v",
        "(x, w) -> cumsum(abs(x))*sin(w)", "x -> x @ transpose(x) - amax(relu(x))"};
    (void)state;
    for (size_t i = 0; i < LB_COUNT(formulas); i++)
        try_formula(formulas[i], NULL, LB_F32, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_catalogue),
                                       cmocka_unit_test(test_formulas)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
