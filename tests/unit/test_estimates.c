/* The operations on columns against MPFR, in each instruction set of this CPU.
 *
 * Each lane has a witness: a number that it holds, just inside one end of its tail. */
#include <math.h>

#include "core/random.h"
#include "ref/estimates/expansions.h"
#include "ref/estimates/settle.h"
#include "ref/estimates/wholes.h"
#include "ref/ops/functions.h"
#include "tests/unit/support.h"

enum { PRECISION = 2400 }; /* holds any head and tail */
#define ALL (~(lb_lane_set)0)

static uint64_t seed;
static mpfr_t x[LB_LANES], y[LB_LANES], z, work;

static bool one_in(uint64_t n) {
    return lb_draw_below(&seed, n) == 0;
}

static double draw_size(int least, int most) {
    int bits = one_in(3) ? lb_draw_between(&seed, 0, 26) : 52;
    return ldexp(1 + ldexp((double)lb_draw_below(&seed, (uint64_t)1 << bits), -bits),
                 lb_draw_between(&seed, least, most));
}

static double draw_signed(int least, int most) {
    return (one_in(2) ? -1 : 1) * draw_size(least, most);
}

static lb_bounds draw_tail(double head) {
    int place = ilogb(head) - (one_in(8) ? lb_draw_between(&seed, 33, 400) : 54);
    double end = draw_signed(place, place), width = draw_size(place - 50, place);
    if (fabs(end) < 0x1p-800 || one_in(6))
        return lb_exactly(0);
    return one_in(6)   ? lb_exactly(end)
           : one_in(4) ? (lb_bounds){fmin(end, 0), fmax(end, 0)}
                       : lb_outward(end, end + width);
}

static lb_estimate draw_odd(void) {
    static const lb_estimate odd[] = {{.head = 0},          {.head = -0.0},
                                      {.head = INFINITY},   {.head = -INFINITY},
                                      {.head = NAN},        {0, {0, 0x1p-900}},
                                      {0, {-0x1p-850, 0}},  {0, {0, 0x1.8p-950}},
                                      {0, {-0x1p-905, 0}},  {0, {0x1p820, INFINITY}},
                                      {0, {-1e-20, 1e-30}}, {0, {0x1p-810, 0x1.8p-810}}};
    return odd[lb_draw_below(&seed, LB_COUNT(odd))];
}

/* The tail, as a faint one means it. */
static void set_end(mpfr_ptr out, lb_estimate a, bool high) {
    bool faint = a.head == 0 && lb_larger(-a.tail.low, a.tail.high) < LB_LEAST_BOUND;
    mpfr_set_d(out, high ? a.tail.high : a.tail.low, MPFR_RNDN);
    mpfr_mul_d(out, out, faint ? LB_FAINT : 1, MPFR_RNDN);
}

static void set_witness(mpfr_ptr out, lb_estimate a) {
    bool high = one_in(2) && a.tail.high < INFINITY;
    a.tail.high = fmin(a.tail.high, DBL_MAX);
    set_end(out, a, high);
    set_end(work, a, !high);
    mpfr_sub(work, work, out, MPFR_RNDN);
    mpfr_div_2ui(work, work, 70, MPFR_RNDN);
    mpfr_add(out, out, work, MPFR_RNDN);
    if (lb_has_tail(a))
        mpfr_add_d(out, out, a.head, MPFR_RNDN);
    else
        mpfr_set_d(out, a.head, MPFR_RNDN);
}

/* A lane may share its head with that of `other`, so that a sum cancels. */
static void draw_column(lb_column *out, mpfr_t *witness, int least, int most,
                        const lb_column *other) {
    bool tails = !one_in(5), odd = one_in(2);
    for (size_t i = 0; i < LB_LANES; i++) {
        lb_estimate it = {.head = draw_signed(least, most)};
        if (other && lb_is_ordinary(lb_lane(other, i)) && one_in(8))
            it.head = -other->head[i];
        it.tail = tails ? draw_tail(it.head) : it.tail;
        it = odd && one_in(4) ? draw_odd() : it;
        it.tail = tails ? it.tail : lb_exactly(0);
        lb_set_lane(out, i, it);
        set_witness(witness[i], it);
    }
    out->tails = tails;
}

static bool holds(lb_estimate a, mpfr_srcptr value) {
    if (lb_is_special(a))
        return isnan(a.head) ? mpfr_nan_p(value)
                             : !mpfr_nan_p(value) && mpfr_cmp_d(value, a.head) == 0 &&
                                   !mpfr_signbit(value) == !signbit(a.head);
    MPFR_DECL_INIT(end, 64);
    mpfr_sub_d(work, value, a.head, MPFR_RNDN);
    set_end(end, a, false);
    int above = mpfr_cmp(work, end);
    set_end(end, a, true);
    int below = mpfr_cmp(end, work);
    return mpfr_number_p(value) && (a.head == 0 || lb_is_ordinary(a)) &&
           (a.tail.low == a.tail.high ? above == 0 : above > 0 && below > 0);
}

static void check_lane(const char *name, const lb_column *out, const lb_column *a,
                       const lb_column *b, size_t i) {
    if (!holds(lb_lane(out, i), z) || (lb_has_tail(lb_lane(out, i)) && !out->tails))
        fail_msg("%s of %a + [%a, %a] and %a + [%a, %a] is not %a + [%a, %a]", name, a->head[i],
                 a->low[i], a->high[i], b->head[i], b->low[i], b->high[i], out->head[i],
                 out->low[i], out->high[i]);
}

static void choose_isa(int round) {
    lb_isa isa = (lb_isa)(round % LB_ISA_COUNT);
    lb_isa_set(lb_isa_available(isa) ? isa : LB_GENERIC);
}

static int root_of_first(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t direction) {
    return (void)b, mpfr_sqrt(out, a, direction);
}

TEST(arithmetic_holds_the_exact_result) {
    static const struct {
        const char *name;
        lb_column_function *f;
        int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    } ops[] = {{"add", lb_column_add, mpfr_add},
               {"mul", lb_column_mul, mpfr_mul},
               {"div", lb_column_div, mpfr_div},
               {"sqrt", lb_column_sqrt, root_of_first}};
    int doubts = 0, rounds = 800;
    for (int round = 0; round < rounds; round++) {
        lb_column a, b, out;
        int most = one_in(3) ? 799 : 3;
        choose_isa(round);
        draw_column(&a, x, -most, most, NULL);
        draw_column(&b, y, -most, most, &a);
        for (size_t k = 0; k < LB_COUNT(ops); k++) {
            lb_lane_set doubt = ops[k].f(&out, &a, &b, ALL);
            doubts += __builtin_popcountll(doubt);
            LB_EACH_LANE(i, ~doubt) {
                ops[k].exact(z, x[i], y[i], MPFR_RNDN);
                check_lane(ops[k].name, &out, &a, &b, i);
            }
        }
    }
    assert_true(doubts < rounds * LB_LANES / 20);
}

static lb_lane_set sine(lb_expansions *expansions, lb_column *out, const lb_column *a) {
    lb_column angle;
    lb_lane_set doubt = lb_column_turn(&angle, a, a, ALL);
    return doubt | lb_column_apply(expansions, out, &angle, ~doubt);
}

/* Arguments are from 2^least to 2^(most + 1) in size. */
static void check_function(const char *name, const lb_reference *f, int least, int most,
                           bool fine) {
    lb_expansions *expansions = lb_expansions_new(f, fine);
    int exact = 0, sharp = 0;
    for (int round = 0; round < 40; round++) {
        lb_column a, out;
        choose_isa(round);
        draw_column(&a, x, round % 8 ? least : -799, most, NULL);
        lb_lane_set doubt = f == &lb_ref_sin ? sine(expansions, &out, &a)
                                             : lb_column_apply(expansions, &out, &a, ALL);
        for (size_t i = 0; i < LB_LANES; i++) {
            bool known = !(doubt >> i & 1);
            double width = out.high[i] - out.low[i];
            mpfr_set_prec(z, fabs(a.head[i]) < 0x1p-10 ? 2 * PRECISION : 600);
            if (known && (f != &lb_ref_exp || !(a.low[i] > 1e9)))
                f->value(z, x[i], MPFR_RNDN), check_lane(name, &out, &a, &a, i);
            if (lb_has_tail(lb_lane(&a, i)) || (known && out.head[i] == 0))
                continue;
            exact++;
            sharp += known && !(width > (fine ? 0x1p-84 : 0x1p-64) * fabs(out.head[i]));
        }
    }
    if (sharp < exact * 0.97)
        fail_msg("%s is sharp at only %d of %d exact arguments", name, sharp, exact);
    mpfr_set_prec(z, PRECISION);
    lb_expansions_free(expansions);
}

TEST(functions_hold_the_exact_result_closely) {
    for (int fine = 0; fine < 2; fine++) {
        check_function("exp", &lb_ref_exp, -12, 9, fine);
        check_function("log", &lb_ref_log, -2, 1, fine);
        check_function("log", &lb_ref_log, -799, 799, fine);
        check_function("sin", &lb_ref_sin, -8, 4, fine);
        check_function("sin", &lb_ref_sin, 0, 799, fine);
        check_function("asin", &lb_ref_asin, -9, -1, fine);
        check_function("atan", &lb_ref_atan, -9, 3, fine);
        check_function("expm1", &lb_ref_expm1, -9, -1, fine);
    }
}

/* What is wrong with an answer, as lb_truth defines one. */
static const char *fault_in(const lb_type_info *type, const lb_settled *it, size_t i) {
    uint64_t want = lb_round_bits(type, x[i], LB_RINT, &(bool){false});
    if (!lb_is_same(type, want, it->bits[i]))
        return "want";
    if (!mpfr_number_p(x[i]))
        return isnan(it->offset[i]) ? NULL : "offset from what is not finite";
    lb_set_extended(z, type, want);
    bool below = mpfr_cmpabs(x[i], z) < 0;
    if (lb_is_infinite(type, want) && !below)
        return it->offset[i] >= 0 ? NULL : "offset from an overflow";
    if (lb_starts_binade(type, want) && it->mark[i] != LB_SIDELESS && below != (it->offset[i] < 0))
        return "side";
    mpfr_sub(z, x[i], z, MPFR_RNDN);
    mpfr_mul_si(z, z, mpfr_signbit(x[i]) ? -1 : 1, MPFR_RNDN);
    mpfr_div_2si(z, z, lb_split_of(type, lb_magnitude(type, want) - below).exponent, MPFR_RNDN);
    mpfr_sub_d(z, z, it->offset[i], MPFR_RNDN);
    mpfr_abs(z, z, MPFR_RNDN);
    return mpfr_cmp_d(z, it->radius[i] + 0x1p-51 * fabs(it->offset[i])) > 0 ? "offset" : NULL;
}

TEST(settling_rounds_as_mpfr_does) {
    static const lb_type types[] = {LB_F16, LB_BF16, LB_F32, LB_F64, LB_F64};
    int doubts = 0, rounds = 3000;
    for (int round = 0; round < rounds; round++) {
        const lb_type_info *type = &lb_types[types[round % LB_COUNT(types)]];
        int most = type->emax < 800 ? type->emax + 2 : 799;
        lb_column a;
        lb_settled settled;
        choose_isa(round);
        draw_column(&a, x, one_in(2) ? most - 3 : most < 799 ? -most - 30 : -most, most, NULL);
        for (size_t i = 0; i < LB_LANES && round % 3 == 0; i++) { /* just under a power of two */
            a.head[i] = lb_is_ordinary(lb_lane(&a, i)) && !a.low[i] && !a.high[i]
                            ? nextafter(copysign(lb_binade(a.head[i]), a.head[i]), 0)
                            : a.head[i];
            if (a.tails && lb_is_ordinary(lb_lane(&a, i)) && !a.low[i] && !a.high[i])
                a.low[i] = a.high[i] = a.head[i] * draw_size(-56, -50);
            set_witness(x[i], lb_lane(&a, i));
        }
        lb_settle_floats(type->part, &a, ALL, &settled);
        for (size_t i = 0; i < LB_LANES; i++) {
            doubts += settled.mark[i] == LB_IN_DOUBT;
            const char *fault = settled.mark[i] == LB_IN_DOUBT ? NULL : fault_in(type, &settled, i);
            if (fault)
                fail_msg("%a + [%a, %a] has a wrong %s in %s: offset %a, radius %a", a.head[i],
                         a.low[i], a.high[i], fault, type->name, settled.offset[i],
                         settled.radius[i]);
        }
    }
    assert_true(doubts < rounds * LB_LANES / 15);
}

TEST(a_share_of_a_far_exp_is_known_to_be_0_in_f64) {
    lb_expansions *expansions = lb_expansions_new(&lb_ref_exp, true);
    lb_column a = {0}, sum = {.tails = true}, term, share;
    lb_settled settled;
    for (size_t i = 0; i < LB_LANES; i++) {
        a.head[i] = -746 - (double)(i * i * i);
        lb_set_lane(&sum, i, (lb_estimate){1, {0, 0x1p-890}});
    }
    assert_false(lb_column_apply(expansions, &term, &a, ALL));
    assert_false(lb_column_div(&share, &term, &sum, ALL));
    lb_settle_floats(LB_F64, &share, ALL, &settled);
    for (size_t i = 0; i < LB_LANES; i++) {
        assert_int_equal(settled.bits[i], 0);
        assert_int_equal(settled.mark[i], a.head[i] < -790 ? LB_PLAIN : LB_BLUNT);
    }
    lb_expansions_free(expansions);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_holds_the_exact_result),
        cmocka_unit_test(functions_hold_the_exact_result_closely),
        cmocka_unit_test(settling_rounds_as_mpfr_does),
        cmocka_unit_test(a_share_of_a_far_exp_is_known_to_be_0_in_f64)};
    seed = count > 1 ? strtoull(arguments[1], NULL, 10) : 1;
    mpfr_inits2(PRECISION, z, work, NULL);
    for (size_t i = 0; i < LB_LANES; i++)
        mpfr_inits2(PRECISION, x[i], y[i], NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
