/* The judge against figures found by others, the audit against a wrong screen, and the sums. */
#include <math.h>

#include "core/random.h"
#include "engine/kernels/builtin.h"
#include "engine/plan/complete.h"
#include "engine/results/result.h"
#include "engine/run/chunk.h"
#include "ref/exact/reference.h"
#include "ref/ops/functions.h"
#include "tests/unit/support.h"

static void read_dump(const char *name, void *to) {
    lb_path path;
    SUCCEEDS(lb_path_join(&path, DATA "/h100", name, &error));
    FILE *file = fopen(path.text, "rb");
    assert_non_null(file);
    assert_true(fread(to, 2, 2 * LB_BLOCK, file) >= LB_BLOCK);
    fclose(file);
}

TEST(h100_dumps_have_their_known_figures) {
    static const struct {
        const char *op, *in[2], *out;
        lb_params params;
        uint64_t misrounded, worst;
        const char *max_ulp;
    } dumps[] = {
#define TYPES(from, into, how) {.in = {(from), (from)}, .to = (into), .mode = (how)}
        {"asin",
         {"in_unit_f32.bin"},
         "asin.bin",
         TYPES(LB_F32, LB_F32, 0),
         525,
         0x3dfb9203,
         "1.211862"},
        {"ndtri",
         {"in_prob_f32.bin"},
         "ndtri.bin",
         TYPES(LB_F32, LB_F32, 0),
         1045,
         0x3950b06d,
         "2.624173"},
        {"cast",
         {"in_wide_f32.bin"},
         "cast_f32_bf16_rint.bin",
         TYPES(LB_F32, LB_BF16, LB_RINT),
         0,
         0,
         NULL},
        {"cast",
         {"in_wide_f32.bin"},
         "cast_f32_f16_rint.bin",
         TYPES(LB_F32, LB_F16, LB_RINT),
         0,
         0,
         NULL},
        {"cast",
         {"in_wide_f32.bin"},
         "cast_f32_f16_trunc.bin",
         TYPES(LB_F32, LB_F16, LB_TRUNC),
         0,
         0,
         NULL},
        {"cast",
         {"in_wide_f32.bin"},
         "cast_f32_i32_floor.bin",
         TYPES(LB_F32, LB_I32, LB_FLOOR),
         0,
         0,
         NULL},
        {"cast",
         {"in_i32.bin"},
         "cast_i32_bf16_rint.bin",
         TYPES(LB_I32, LB_BF16, LB_RINT),
         0,
         0,
         NULL},
        {"div",
         {"in_wide_f32.bin", "in_other_f32.bin"},
         "div.bin",
         TYPES(LB_F32, LB_F32, 0),
         0,
         0,
         NULL},
        {"div",
         {"in_wide_f32.bin", "in_other_f32.bin"},
         "div_fast.bin",
         TYPES(LB_F32, LB_F32, 0),
         546,
         0,
         NULL},
    };
    static uint32_t in[2][LB_BLOCK], out[LB_BLOCK];
    for (size_t i = 0; i < 2 * LB_COUNT(dumps); i++) {
        lb_row row = {0};
        lb_case c = {.op = op_named(dumps[i / 2].op),
                     .params = dumps[i / 2].params,
                     .rows = &row,
                     .row_count = 1,
                     .count = UINT32_MAX};
        for (int k = 0; k < c.op->inputs; k++)
            read_dump(dumps[i / 2].in[k], in[k]);
        read_dump(dumps[i / 2].out, out);
        lb_runner *runner = lb_runner_new(&c, &(lb_oracle_options){.mpfr_only = i % 2}, NULL);
        lb_start_chunk(runner, 0, LB_BLOCK);
        lb_block block = {.count = LB_BLOCK, .in = {in[0], in[1]}};
        SUCCEEDS(lb_find_truth(runner->answers, &block, &error) &&
                 lb_judge_rows(runner, 0, block, (const void *[]){out}, 0, &error));
        assert_int_equal(runner->tally[0]->count.inputs, LB_BLOCK);
        assert_int_equal(runner->tally[0]->count.misrounded, dumps[i / 2].misrounded);
        if (dumps[i / 2].max_ulp) {
            const lb_sample *worst = &runner->tally[0]->worst.item[0];
            assert_int_equal(worst->in[0].part[0], dumps[i / 2].worst);
            assert_string_equal(lb_format_ulps(worst->error).text, dumps[i / 2].max_ulp);
        }
        lb_runner_free(runner);
    }
}

/* Too small an error to change a rounding, but far outside the radius that the screen claims. */
static void slightly_wrong_series(const lb_reference *reference, mpfi_t *c, int terms,
                                  mpfi_srcptr x) {
    lb_ref_asin.series(reference, c, terms, x);
    mpfi_mul_d(c[0], c[0], 1 + 0x1p-44);
}

static lb_stop run_asin_with(const lb_reference *reference, lb_error *why) {
    lb_plan plan = {0};
    lb_op op = *op_named("asin");
    op.reference[LB_FLOAT] = reference;
    lb_row row = {0};
    SUCCEEDS(lb_builtin_kernel("tuned", &row.kernel, &error));
    lb_case c = {
        .op = &op, .params = {.in = {LB_F32, LB_F32}, .to = LB_F32}, .rows = &row, .row_count = 1};
    lb_gen_source source = {.arena = &plan.arena, .op = &op, .params = &c.params, .type = LB_F32};
    SUCCEEDS((c.input[0].gen = lb_gen_bit_range(&source, 0x3e900000, 0x3e9fffff, &error)) &&
             lb_case_complete(&plan, &c, &error));
    lb_pulse pulse = {0};
    lb_runner *runner = lb_runner_new(&c, &(lb_oracle_options){.seed = 1}, &pulse);
    lb_run_chunk(runner, 0, 1);
    lb_stop stop = runner->tally[0]->stop;
    lb_error_set(why, "%s", runner->tally[0]->stopped.text);
    lb_runner_free(runner);
    lb_arena_free(&plan.arena);
    return stop;
}

TEST(a_wrong_screen_trips_the_audit) {
    lb_error why;
    lb_reference wrong = lb_ref_asin;
    wrong.series = slightly_wrong_series;
    assert_int_equal(run_asin_with(&lb_ref_asin, &why), LB_RUNNING);
    assert_int_equal(run_asin_with(&wrong, &why), LB_ERRED);
    assert_non_null(strstr(why.message, "audit: the screen and MPFR disagree at input 0x3e9"));
}

TEST(sums_do_not_depend_on_their_order) {
    enum { TERMS = 500 };
    lb_sum terms[TERMS] = {0}, forward = {0}, backward = {0};
    long double plain = 0;
    uint64_t seed = 4;
    for (size_t i = 0; i < TERMS; i++) {
        long double digits = (long double)lb_draw(&seed);
        plain += terms[i].pending = ldexpl(digits, lb_draw_between(&seed, -300, 300));
    }
    for (size_t i = 0; i < TERMS; i++) {
        lb_sum_merge(&forward, &terms[i]);
        lb_sum_merge(&backward, &terms[TERMS - 1 - i]);
    }
    assert_memory_equal(forward.place, backward.place, sizeof forward.place);
    assert_true(fabsl(lb_sum_value(&forward) / plain - 1) < 1e-16L);
}

TEST(figures_have_six_decimals_or_nine_digits) {
    assert_string_equal(lb_format_ulps(lb_ulps_near(0.4999996L)).text, "0.500000");
    assert_string_equal(lb_format_ulps(lb_ulps_near(999.9999996L)).text, "1000.00000");
    assert_string_equal(lb_format_ulps(lb_ulps_near(123456789.4L)).text, "123456789");
    assert_string_equal(lb_format_ulps(lb_ulps_near(0x1p2000L)).text, "1.14813070e+602");
    assert_int_equal(lb_ulps_within(1.36), 1360000);
    assert_int_equal(lb_ulps_within(1.3599999), 1359999);
    assert_true(lb_six_digits(0x1p-10L * (1 + 0x1p-50L)) == lb_six_digits(0.000976562L));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(h100_dumps_have_their_known_figures),
                                       cmocka_unit_test(a_wrong_screen_trips_the_audit),
                                       cmocka_unit_test(sums_do_not_depend_on_their_order),
                                       cmocka_unit_test(figures_have_six_decimals_or_nine_digits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
