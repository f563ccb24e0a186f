#include "ref/estimates/formula.h"

#include <stdlib.h>

#include "ref/estimates/lanes.h"
#include "ref/estimates/settle.h"
#include "ref/estimates/wholes.h"
#include "ref/formulas/operations.h"
#include "ref/formulas/outline.h"
#include "ref/formulas/parser.h"
#include "ref/screens/blunt.h"
#include "ref/screens/taylor_screen.h"

/* With fewer inputs, asking the oracle about each costs less than building the expansions. */
enum { LEAST_INPUTS = 1 << 14, DENSE = 1 << 20 };

enum { SPARE_BITS = 32 }; /* as lb_enclosure has it */

/* One oracle's copy of the reference. */
typedef struct {
    lb_reference reference;
    lb_program program;
    lb_evaluator evaluator;
    lb_lanes *lanes;          /* once the screen needs them */
    const lb_powers *powers;  /* of their result, if that is an f64 */
    int unclamped;            /* the step of the result before `sat` */
    lb_number result;         /* for the oracle's last input */
    bool spent;               /* no precision is left that could improve it */
    lb_result_function *find; /* in place of the evaluator; may be null */
    void *context;
} formula;

static formula *formula_of(const lb_reference *reference) {
    return (formula *)reference;
}

static void close_formula(const lb_reference *reference) {
    formula *it = formula_of(reference);
    lb_lanes_free(it->lanes);
    lb_evaluator_end(&it->evaluator);
    lb_program_free(&it->program);
    lb_number_clear(&it->result);
    free(it);
}

static uint64_t integer_or_refusal(const lb_params *params, mpfr_ptr z, lb_mark *mark);

static int end_of_range(lb_program *program, const lb_type_info *type, uint64_t bits) {
    MPFR_DECL_INIT(end, 64);
    mpq_t fraction;
    mpq_init(fraction);
    lb_set_bits(end, type, bits);
    mpfr_get_q(fraction, end);
    int step = lb_program_number(program, fraction, 0);
    mpq_clear(fraction);
    return step;
}

/* With `sat`, the exact value is held to the type's range, so errors count from there. */
static bool saturate(formula *it, const lb_params *params) {
    const lb_type_info *type = &lb_types[params->to];
    lb_program *p = &it->program;
    bool whole = type->kind == LB_INTEGER;
    int z = it->unclamped = p->result;
    if (!lb_saturates(params) &&
        !(params->sat && whole && !lb_is_truth(type) && it->reference.rule != integer_or_refusal))
        return true;
    int high = end_of_range(p, type, lb_with_sign(type, false, type->largest)),
        low = whole ? end_of_range(p, type, lb_unrank(type, 0))
                    : lb_program_unary(p, LB_STEP_NEG, high);
    p->result =
        lb_program_where(p, lb_program_binary(p, LB_STEP_LESS, high, z), high,
                         lb_program_where(p, lb_program_binary(p, LB_STEP_LESS, z, low), low, z));
    if (type->traits & LB_SAT_ZEROES_NAN)
        p->result = lb_program_where(p, lb_program_binary(p, LB_STEP_EQUAL, z, z), p->result,
                                     lb_program_whole(p, 0));
    return p->result >= 0;
}

/* The text was checked when the op was made, so only memory can fail. */
static const lb_reference *open_formula(const lb_reference *reference, const lb_params *params) {
    formula *it = calloc(1, sizeof *it);
    if (!it)
        return NULL;
    it->reference = *reference;
    it->reference.inputs = params->signature ? 0 : params->inputs;
    lb_number_init(&it->result);
    if (lb_parse_op(params, &it->program, &(lb_error){""}) && saturate(it, params) &&
        lb_evaluator_start(&it->evaluator, &it->program))
        return &it->reference;
    close_formula(&it->reference);
    return NULL;
}

static bool wraps(const lb_params *params) {
    return lb_has_only_integers(params, params->inputs) && !lb_is_truth(&lb_types[params->to]);
}

/* A result that wraps keeps its low bits, which an enclosure of a far larger number has lost. */
static bool enclose_result(lb_oracle *oracle, lb_number *result, mpfr_prec_t bits) {
    enum { MOST_BITS = 100 };
    lb_enclosure *z = &oracle->z[0];
    bool wrapping = wraps(&oracle->params);
    mpz_ptr top = mpq_numref(result->head.q);
    if (wrapping && lb_is_fraction(result) && mpz_sizeinbase(top, 2) > MOST_BITS) {
        mpz_t period;
        mpz_init(period);
        mpz_mul_2exp(period, mpq_denref(result->head.q), MOST_BITS - 1);
        mpz_mod(top, top, period);
        mpz_clear(period);
        oracle->reduced = true;
    }
    oracle->rational = lb_is_fraction(result);
    return lb_number_enclose(result, bits, z) &&
           (!wrapping || lb_is_point(z) ||
            (mpfr_regular_p(lb_far_end(z)) && mpfr_get_exp(lb_far_end(z)) <= MOST_BITS));
}

/* When IEEE 754 rounds down, a sum that is exactly 0 is -0, unless both its terms are +0. */
static void sign_last_sum(formula *it) {
    const lb_step *last = &it->program.step[it->unclamped];
    bool positive = true;
    for (int i = 0; i < 2 && last->kind == LB_STEP_ADD; i++) {
        const lb_number *term = it->evaluator.value[last->operand[i]];
        positive &= term && term->kind == LB_SPECIAL_VALUE && !signbit(term->special);
    }
    if (!positive && it->result.kind == LB_SPECIAL_VALUE && it->result.special == 0)
        it->result.special = -0.0;
}

/* A tail that holds 0 has no good bits. But under 2^-LB_FAR, only its sign is in doubt. A row is
 * too costly to follow so far, and the sign of its zero means nothing, so there it need only be too
 * small to count as an error. */
static bool enclose_zero(lb_oracle *oracle, const formula *it) {
    const lb_number *result = &it->result;
    if (!(it->spent || it->find) || result->kind != LB_FINITE ||
        lb_number_sign(&it->evaluator.frame, result) ||
        !lb_is_below(result->tail.c[0],
                     it->find ? ilogbl(lb_least_error(oracle->params.to)) - 2 : -LB_FAR))
        return false;
    mpfi_get_left(oracle->z[0].low, it->result.tail.c[0]);
    mpfi_get_right(oracle->z[0].high, it->result.tail.c[0]);
    oracle->rational = false;
    return true;
}

/* Whether terms that have left MPFR's range are all that remains of a value. They do so at every
 * precision, once that is enough to hold an exponent as large as an input's cube. */
static bool has_underflowed(const lb_oracle *oracle, const lb_frame *frame,
                            const lb_number *value) {
    for (int i = 0; i < oracle->reference->inputs; i++)
        if (mpfr_regular_p(oracle->x[i][0]) &&
            frame->precision < LB_FIRST_PRECISION + 3 * labs(mpfr_get_exp(oracle->x[i][0])))
            return false;
    return value->kind == LB_FINITE && !lb_has_scale(value) && !lb_has_head(value) &&
           lb_is_below(value->tail.c[0], mpfr_get_emin() + LB_LAST_PRECISION);
}

/* Cancellation may need far more precision than z does. But a small tail beside an exact head
 * has digits that the last precision could not show, and then a higher one needs no new work. */
static bool enclose(lb_oracle *oracle) {
    formula *it = formula_of(oracle->reference);
    if (oracle->precision > LB_FIRST_PRECISION &&
        (enclose_zero(oracle, it) ||
         enclose_result(oracle, &it->result, oracle->precision / 2 + SPARE_BITS)))
        return true;
    for (lb_frame frame = {oracle->precision, 1, NULL}; frame.precision <= LB_LAST_PRECISION;
         frame.precision *= 2) {
        lb_evaluator_restart(&it->evaluator, frame);
        it->evaluator.has_sides = true;
        it->evaluator.lefts = oracle->lefts;
        for (int i = 0; i < oracle->reference->inputs; i++)
            lb_number_real(&frame, &it->evaluator.input[i], oracle->x[i][0]);
        lb_number_reset(&it->result);
        const lb_number *value = it->find ? it->find(it->context, &frame, oracle->position)
                                          : lb_evaluate(&it->evaluator, it->program.result);
        lb_number_unscale(&frame, &it->result, value);
        oracle->answer.leans = lb_has_leaned(&it->evaluator);
        if (oracle->params.rounding == LB_FLOOR)
            sign_last_sum(it);
        it->spent = frame.precision == LB_LAST_PRECISION || has_underflowed(oracle, &frame, value);
        if (enclose_zero(oracle, it) ||
            enclose_result(oracle, &it->result, oracle->precision - SPARE_BITS))
            return true;
    }
    return false;
}

static void series(const lb_reference *reference, mpfi_t *c, int terms, mpfi_srcptr x) {
    lb_formula_series(&formula_of(reference)->evaluator, c, terms, x);
}

static lb_outline outline(const lb_reference *reference, mpfi_srcptr x) {
    return lb_formula_outline(&formula_of(reference)->evaluator, x);
}

static uint64_t nearest_integer(const lb_params *params, mpfr_ptr z, lb_mark *mark, bool refuses) {
    bool out_of_range;
    uint64_t bits = lb_round_bits(&lb_types[params->to], z, LB_RINT, &out_of_range);
    *mark = !out_of_range ? LB_PLAIN : refuses ? LB_REFUSED : LB_OUT_OF_RANGE;
    if (!mpfr_number_p(z) || !wraps(params) || (refuses && lb_has_one_type(params, params->inputs)))
        return *mark == LB_REFUSED ? 0 : bits;
    mpz_t whole;
    mpz_init(whole);
    mpfr_get_z(whole, z, MPFR_RNDN);
    bits = mpz_get_ui(whole) * (uint64_t)mpz_sgn(whole);
    mpz_clear(whole);
    *mark = LB_PLAIN;
    return bits & lb_types[params->to].all_ones;
}

static uint64_t any_integer(const lb_params *params, mpfr_ptr z, lb_mark *mark) {
    return nearest_integer(params, z, mark, false);
}

static uint64_t integer_or_refusal(const lb_params *params, mpfr_ptr z, lb_mark *mark) {
    return nearest_integer(params, z, mark, true);
}

/* What is out of range and does not wrap is left to the oracle. */
static void write_integers(lb_oracle *oracle, const lb_column *column, lb_lane_set known,
                           lb_truth *truth, size_t first) {
    const lb_type_info *type = &lb_types[oracle->params.to];
    bool wrapping = oracle->reference->rule == any_integer && wraps(&oracle->params);
    LB_EACH_LANE(i, known) {
        __int128 n;
        if (!(lb_is_truth(type) ? lb_estimate_whole : lb_settle_whole)(lb_lane(column, i), &n) ||
            (!wrapping && (n > type->largest || n < -(__int128)type->sign)))
            continue;
        lb_store_bits(truth->want, type->size, first + i, (uint64_t)n & type->all_ones);
        truth->mark[first + i] = LB_PLAIN;
    }
}

static void write_floats(lb_oracle *oracle, const lb_column *column, lb_lane_set known,
                         lb_truth *truth, size_t first) {
    const lb_powers *powers = formula_of(oracle->reference)->powers;
    lb_type type = oracle->params.to;
    size_t size = lb_types[type].size;
    lb_settled settled;
    if (powers && powers->far)
        lb_settle_far((lb_far_column){column, powers}, known, &settled);
    else
        lb_settle_floats(type, column, known, &settled);
    if (known == ~(lb_lane_set)0) {
        lb_array_from_bits(type, truth->want + first * size, LB_LANES, settled.bits);
        lb_array_from_bits(LB_U8, truth->mark + first, LB_LANES, settled.mark);
        memcpy(truth->offset + first, settled.offset, sizeof settled.offset);
        memcpy(truth->radius + first, settled.radius, sizeof settled.radius);
        return;
    }
    LB_EACH_LANE(i, known) {
        lb_store_bits(truth->want, size, first + i, settled.bits[i]);
        truth->mark[first + i] = (uint8_t)settled.mark[i];
        truth->offset[first + i] = settled.offset[i];
        truth->radius[first + i] = settled.radius[i];
    }
}

void lb_write_answers(lb_oracle *oracle, const lb_column *column, lb_lane_set known,
                      lb_truth *truth, size_t first) {
    if (oracle->reference->rule)
        write_integers(oracle, column, known, truth, first);
    else
        write_floats(oracle, column, known, truth, first);
}

lb_evaluator *lb_formula_delegate(lb_oracle *oracle, lb_result_function *find, void *context) {
    formula *it = formula_of(oracle->reference);
    it->find = find;
    it->context = context;
    return &it->evaluator;
}

LB_VECTORIZED(lb_lane_set, lanes_in_doubt, (mark, count), const uint8_t *mark, size_t count) {
    lb_lane_set set = 0;
    for (uint64_t i = 0; i < count; i++)
        set |= (lb_lane_set)(mark[i] == LB_IN_DOUBT) << i;
    return set;
}

static bool has_cells(const lb_oracle *oracle) {
    return oracle->reference->inputs == 1 && oracle->params.in[0] == LB_F32 &&
           oracle->params.to == LB_F32;
}

/* Cells pay only where inputs lie close. Estimates then take what the cells leave in doubt. */
static bool screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
                   lb_error *error) {
    formula *it = formula_of(oracle->reference);
    const lb_params *params = &oracle->params;
    bool by_cells = has_cells(oracle) && truth->range.most - truth->range.least < DENSE;
    if (!by_cells)
        memset(truth->mark, LB_IN_DOUBT, count);
    else if (!lb_taylor_screen(oracle, in, count, truth, error))
        return false;
    bool fine = params->to == LB_F64;
    if ((!it->lanes && !(it->lanes = lb_lanes_new(&it->evaluator, fine))) ||
        (fine && !it->powers && !(it->powers = lb_lanes_widen(it->lanes))))
        return lb_out_of_memory(error);
    if (!memchr(truth->mark, LB_IN_DOUBT, count))
        return true;
    for (size_t first = 0; first < count; first += LB_LANES) {
        size_t now = count - first < LB_LANES ? count - first : LB_LANES;
        lb_lane_set known = !by_cells && now == LB_LANES ? ~(lb_lane_set)0
                                                         : lanes_in_doubt(truth->mark + first, now);
        if (!known)
            continue;
        for (int i = 0; i < oracle->reference->inputs; i++)
            lb_lanes_load(it->lanes, i, params->in[i],
                          (const char *)in[i] + first * lb_types[params->in[i]].size, now);
        const lb_column *column = lb_lanes_evaluate(it->lanes, &known);
        lb_write_answers(oracle, column, known, truth, first);
    }
    lb_resolve_blunt(truth, 0, count);
    return true;
}

static bool serves(const lb_params *params, uint64_t count) {
    return (void)params, count >= LEAST_INPUTS;
}

static bool describe(lb_oracle *oracle, lb_piece *piece, lb_error *error) {
    return !has_cells(oracle) || lb_taylor_describe(oracle, piece, error);
}

/* Each copy has its op's number of inputs. */
#define COMMON                                                                                     \
    .open = open_formula, .close = close_formula, .enclose = enclose, .screen_serves = serves,     \
    .screen = screen
#define OF_FLOATS COMMON, .forget = lb_cells_free, .series = series, .outline = outline

const lb_reference *lb_formula_reference(int inputs, lb_kind result, bool refuses) {
    static const lb_reference of_one = {OF_FLOATS, .describe = describe}, of_several = {OF_FLOATS},
                              of_integers[] = {{COMMON, .rule = any_integer},
                                               {COMMON, .rule = integer_or_refusal}};
    return result == LB_INTEGER ? &of_integers[refuses] : inputs == 1 ? &of_one : &of_several;
}
