/* The references, and their screens, against every row of the tables of right answers. */
#include <math.h>

#include "ref/exact/measure.h"
#include "ref/exact/parse.h"
#include "ref/ops/layout.h"
#include "tests/unit/support.h"

static void check_result(lb_type type, lb_value got, lb_mark mark, const char *want, size_t row) {
    lb_value_text text = lb_format_result(type, got);
    if (strcmp(mark == LB_REFUSED ? "inner" : text.text, want) != 0)
        fail_msg("line %zu: got %s, want %s", row + 2, text.text, want);
}

static void check(const lb_op *op, lb_params params, const lb_value *in, const char *want,
                  size_t row) {
    static lb_truth truth;
    const lb_reference *reference = lb_op_reference(op, &params);
    lb_oracle *oracle = lb_oracle_new(reference, &params);
    lb_answer answer;
    SUCCEEDS(lb_oracle_ask(oracle, in, &answer, &error));
    check_result(params.to, answer.want, answer.mark, want, row);
    if (lb_screen_serves(reference, &params, UINT32_MAX)) {
        truth.range = lb_array_range(params.in[0], &in[0], 1);
        SUCCEEDS(lb_screen(oracle, (const void *[]){&in[0], &in[1], &in[2]}, 1, &truth, &error));
        if (truth.mark[0] != LB_IN_DOUBT)
            check_result(params.to, lb_load(params.to, truth.want, 0), truth.mark[0], want, row);
    }
    lb_oracle_free(oracle);
}

static void check_unary(const char *name, size_t rows) {
    lb_table t = vectors(name, "type", rows);
    for (size_t row = 0; row < t.rows; row++) {
        const lb_op *op = op_named(lb_table_cell(&t, row, "op"));
        check(op, params_of(op, lb_table_cell(&t, row, "type"), ""),
              (lb_value[LB_MAX_INPUTS]){lb_real(number_in(&t, row, "input"))},
              lb_table_cell(&t, row, "want"), row);
    }
    lb_table_free(&t);
}

TEST(functions) {
    check_unary("functions.csv", 528);
}

TEST(more_functions) {
    lb_table t = vectors("more_functions.csv", "type", 2528);
    for (size_t row = 0; row < t.rows; row++) {
        const lb_op *op = op_named(lb_table_cell(&t, row, "op"));
        const lb_value in[] = {lb_real(number_in(&t, row, "a")), lb_real(number_in(&t, row, "b")),
                               lb_real(number_in(&t, row, "c"))};
        check(op, params_of(op, lb_table_cell(&t, row, "type"), ""), in,
              lb_table_cell(&t, row, "want"), row);
    }
    lb_table_free(&t);
}

/* The error of a neighbour of `want` shows where z lies, and which unit it has. */
static void check_error(const lb_table *t, size_t row) {
    lb_type type = type_in(t, row, "type");
    lb_params params = {.in = {type, type}, .to = type};
    const lb_reference *reference = lb_op_reference(op_named(lb_table_cell(t, row, "op")), &params);
    lb_oracle *oracle = lb_oracle_new(reference, &params);
    lb_value in = lb_real(number_in(t, row, "input")), other = lb_real(number_in(t, row, "other"));
    lb_answer answer;
    lb_distance distance;
    SUCCEEDS(lb_oracle_ask(oracle, &in, &answer, &error) &&
             lb_oracle_measure(oracle, other, &distance, &error));
    const char *ulps = lb_table_cell(t, row, "ulps");
    if (strcmp(lb_format_ulps(distance.ulps).text, ulps) != 0)
        fail_msg("line %zu: got %s ULP, want %s", row + 2, lb_format_ulps(distance.ulps).text,
                 ulps);
    lb_oracle_free(oracle);
}

TEST(catalogue) {
    enum { ROWS = 2814 };
    check_unary("catalogue.csv", ROWS);
    lb_table t = vectors("catalogue.csv", "type", ROWS);
    for (size_t row = 0; row < t.rows; row++)
        if (*lb_table_cell(&t, row, "ulps"))
            check_error(&t, row);
    lb_table_free(&t);
}

TEST(rounding) {
    check_unary("round.csv", 590);
}

TEST(casts) {
    lb_table t = vectors("cast.csv", "type", 4102);
    for (size_t i = 0; i < 2 * t.rows; i++) {
        size_t row = i / 2;
        lb_params params = {
            .in = {type_in(&t, row, "type"), type_in(&t, row, "type")},
            .to = type_in(&t, row, "to"),
            .mode = (lb_mode)lb_name_index(lb_table_cell(&t, row, "mode"), lb_mode_names),
            .sat = i % 2};
        check(op_named("cast"), params,
              (lb_value[LB_MAX_INPUTS]){lb_real(number_in(&t, row, "input"))},
              lb_table_cell(&t, row, params.sat ? "want_sat" : "want"), row);
    }
    lb_table_free(&t);
}

TEST(small_casts) {
    lb_table t = vectors("small_cast.csv", "from", 1500);
    for (size_t row = 0; row < t.rows; row++) {
        lb_params params = {
            .in = {type_in(&t, row, "from")},
            .to = type_in(&t, row, "to"),
            .mode = (lb_mode)lb_name_index(lb_table_cell(&t, row, "mode"), lb_mode_names),
            .sat = number_in(&t, row, "sat")};
        lb_value in[LB_MAX_INPUTS] = {lb_real(number_in(&t, row, "input"))}, out = {0};
        const char *text = lb_table_cell(&t, row, "want");
        lb_value_text want = lb_format_bits(params.to, lb_real(number_in(&t, row, "want")));
        text = strcmp(text, "nan") == 0 ? text : want.text; /* with two digits for 4 bits */
        check(op_named("cast"), params, in, text, row);
        if (lb_cast(LB_TUNED, &(lb_tensor){&out, params.to, 0, NULL},
                    &(lb_tensor){in, params.in[0], 0, NULL}, params.mode, params.sat) == LB_OK)
            check_result(params.to, out, LB_PLAIN, text, row);
        else
            assert_true(params.to == LB_F64 || params.in[0] == LB_F64);
    }
    lb_table_free(&t);
}

TEST(every_value_of_hifloat8) {
    lb_table t = vectors("hifloat8.csv", "bits", 256);
    const lb_type_info *type = &lb_types[LB_HIFLOAT8];
    for (size_t row = 0; row < t.rows; row++) {
        uint64_t bits = number_in(&t, row, "bits"), parsed;
        const char *text = lb_table_cell(&t, row, "value");
        long double value = lb_to_real(type, bits);
        assert_true(isnan(value) ? strcmp(text, "nan") == 0 : value == strtold(text, NULL));
        SUCCEEDS(lb_parse_value(type, text, &parsed, &error));
        assert_int_equal(parsed, bits);
    }
    lb_table_free(&t);
}

/* From the vendor's manual and oneDNN's guide. */
TEST(batched_layouts) {
    static const struct {
        lb_pattern pattern;
        lb_type type;
        int64_t c0, capacity, offset, at[4];
        lb_shape shape;
    } rows[] = {{LB_NN, LB_E8M0, 0, 384, 355, {2, 3, 17}, {3, {3, 4, 20}}},
                {LB_ZN, LB_F16, 0, 2048, 1585, {1, 17, 3}, {3, {2, 20, 28}}},
                {LB_NZ, LB_F16, 0, 6144, 1536, {0, 1, 0, 16}, {4, {2, 3, 20, 28}}},
                {LB_NZ, LB_F16, 0, 6144, 5947, {1, 2, 19, 27}, {4, {2, 3, 20, 28}}},
                {LB_NZ, LB_E2M1, 0, 2048, 1089, {1, 65}, {2, {3, 70}}},
                {LB_NC1HWC0, LB_F16, 0, 960, 121, {0, 9, 1, 2}, {4, {2, 20, 3, 5}}},
                {LB_NC1HWC0, LB_F16, 0, 960, 947, {1, 19, 2, 4}, {4, {2, 20, 3, 5}}},
                {LB_NC1HWC0, LB_F32, 8, 720, 712, {1, 16, 2, 4}, {4, {2, 17, 3, 5}}},
                {LB_NC1HWC0, LB_F32, 16, 960, 944, {1, 16, 2, 4}, {4, {2, 17, 3, 5}}},
                {LB_SWIZZLE_128X4, LB_E8M0, 0, 4096, 3591, {1, 160, 7}, {3, {2, 161, 8}}}};
    for (size_t i = 0; i < LB_COUNT(rows); i++) {
        lb_params params = {.in = {rows[i].type}, .pattern = rows[i].pattern, .c0 = rows[i].c0};
        lb_tiling tiling;
        int64_t index = 0;
        for (int axis = 0; axis < rows[i].shape.rank; axis++)
            index = index * rows[i].shape.extent[axis] + rows[i].at[axis];
        SUCCEEDS(lb_tiling_make(&params, &rows[i].shape, &tiling, &error));
        assert_int_equal(lb_tiling_capacity(&tiling), rows[i].capacity);
        assert_int_equal(lb_tiling_source(&tiling, rows[i].offset), index);
    }
}

TEST(real_division) {
    lb_table t = vectors("div.csv", "type", 1067);
    for (size_t row = 0; row < t.rows; row++) {
        lb_type type = type_in(&t, row, "type");
        lb_value in[] = {lb_real(number_in(&t, row, "a")), lb_real(number_in(&t, row, "b"))};
        check(op_named("div"), (lb_params){.in = {type, type}, .to = type}, in,
              lb_table_cell(&t, row, "want"), row);
    }
    lb_table_free(&t);
}

TEST(complex_division) {
    lb_table t = vectors("div_complex.csv", "type", 46);
    for (size_t row = 0; row < t.rows; row++) {
        lb_type type = type_in(&t, row, "type");
        lb_value in[] = {{{number_in(&t, row, "a_re"), number_in(&t, row, "a_im")}},
                         {{number_in(&t, row, "b_re"), number_in(&t, row, "b_im")}}};
        char want[64] = "";
        lb_append(want, sizeof want, "%s %s", lb_table_cell(&t, row, "want_re"),
                  lb_table_cell(&t, row, "want_im"));
        check(op_named("div"), (lb_params){.in = {type, type}, .to = type}, in, want, row);
    }
    lb_table_free(&t);
}

TEST(layouts_of_the_reference_and_the_kernel) {
    lb_table t = vectors("layout.csv", "pattern", 156);
    for (size_t row = 0; row < t.rows; row++) {
        int64_t cell[7];
        const char *columns[] = {"c0", "rows", "cols", "capacity", "row", "col", "offset"};
        for (size_t i = 0; i < LB_COUNT(columns); i++)
            cell[i] = (int64_t)number_in(&t, row, columns[i]);
        lb_params params = {.in = {LB_U8, LB_U8},
                            .pattern = (lb_pattern)lb_name_index(lb_table_cell(&t, row, "pattern"),
                                                                 lb_pattern_names),
                            .c0 = cell[0]};
        lb_tiling tiling;
        SUCCEEDS(lb_tiling_make(&params, &(lb_shape){2, {cell[1], cell[2]}}, &tiling, &error));
        assert_int_equal(lb_tiling_capacity(&tiling), cell[3]);
        assert_int_equal(lb_tiling_source(&tiling, cell[6]), cell[4] * cell[2] + cell[5]);
        lb_layout layout;
        assert_int_equal(lb_layout_make(&layout, params.pattern, LB_U8, cell[1], cell[2], cell[0]),
                         LB_OK);
        assert_int_equal(lb_layout_capacity(&layout), cell[3]);
        assert_int_equal(lb_layout_offset(&layout, cell[4], cell[5]), cell[6]);
    }
    lb_table_free(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(functions),
                                       cmocka_unit_test(more_functions),
                                       cmocka_unit_test(catalogue),
                                       cmocka_unit_test(rounding),
                                       cmocka_unit_test(casts),
                                       cmocka_unit_test(small_casts),
                                       cmocka_unit_test(every_value_of_hifloat8),
                                       cmocka_unit_test(batched_layouts),
                                       cmocka_unit_test(real_division),
                                       cmocka_unit_test(complex_division),
                                       cmocka_unit_test(layouts_of_the_reference_and_the_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
