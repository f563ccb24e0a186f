/* Random terms and faulty kernels give the same rows by piece, by block and one by one, and those
 * are the rows that budget_rules.h gives. `test_budgets FIRST COUNT` tries other seeds. */
#include <inttypes.h>
#include <stdio.h>

#include "core/random.h"
#include "engine/bulk/piece.h"
#include "engine/plan/complete.h"
#include "engine/plan/terms.h"
#include "engine/results/listing.h"
#include "engine/results/verdict.h"
#include "engine/run/stream.h"
#include "tests/unit/budget_rules.h"
#include "tests/unit/support.h"

/* MPFR is slow, so of a run's rows only the first few are also judged one by one and by the rules.
 */
enum {
    ROWS = 16,
    RUN = 1 << 14,
    SPAN = 1024,
    SLOW_ROWS = 2,
    SCATTERED = 200,
    SCATTERS_PER_RUN = 10
};

static const function functions[] = {{"sin", .unary = mpfr_sin},
                                     {"cos", .unary = mpfr_cos},
                                     {"exp", .unary = mpfr_exp},
                                     {"log", .unary = mpfr_log},
                                     {"tanh", .unary = mpfr_tanh},
                                     {"sqrt", .unary = mpfr_sqrt},
                                     {"square", .unary = mpfr_sqr},
                                     {"abs", .unary = mpfr_abs},
                                     {"add", .binary = mpfr_add},
                                     {"mul", .binary = mpfr_mul},
                                     {"div", .binary = mpfr_div},
                                     {"cast", .unary = mpfr_set, .by_rule = true},
                                     {"round", .unary = mpfr_rint_round, .by_rule = true}};

/* A run of inputs lies about one of the places. */
typedef struct {
    const char *op, *type, *to;
    int places;
    double place[5];
} scene;

static const scene runs[] = {
    {"exp", "f32", "f32", 5, {0x1p-30, 0.6931472, 1.3, -2.5, 0x1p-130}},
    {"exp", "f32", "f32", 5, {88.72284, -87.33655, -103.9721, -200, 88.7}},
    {"sin", "f32", "f32", 5, {0x1p-126, 0x1p-40, 0x1p-12, 0x1p-149, -0x1.8p-70}},
    {"sin", "f32", "f32", 4, {0.5235988, 3.1415927, 1.5707964, -1}},
    {"cos", "f32", "f32", 3, {0x1p-60, 0x1p-12, 1.2}},
    {"tanh", "f32", "f32", 5, {9.010913, -30, 0.7, INFINITY, 0x1p-20}},
    {"log", "f32", "f32", 4, {1, 2.7182817, -0x1p-149, 100}},
    {"sqrt", "f32", "f32", 3, {4, 0x1p-126, 3}},
    {"square", "f32", "f32", 4, {0x1p64, 0x1p-63, 1.4142135, 1.1}},
    {"abs", "f32", "f32", 3, {-2, 0x1p-126, -INFINITY}},
    {"cast", "f32", "f16", 4, {65520, 0x1p-14, -0x1p-25, 1}},
    {"cast", "f32", "bf16", 3, {0x1.ffp127, -0x1p-126, 3}},
    {"round", "f32", "f32", 2, {0x1p22, -0.5}},
    {"exp", "f16", "f16", 2, {8, -8}},
    {"tanh", "bf16", "bf16", 2, {0x1p-100, -1}}};

static const scene scatters[] = {
    {"sin", "f32", .to = "f32"},    {"exp", "f32", .to = "f32"},  {"square", "f32", .to = "f32"},
    {"tanh", "f16", .to = "f16"},   {"exp", "f64", .to = "f64"},  {"sin", "f64", .to = "f64"},
    {"square", "f64", .to = "f64"}, {"exp", "f32", .to = "f16"},  {"log", "f32", .to = "f32"},
    {"cast", "f64", .to = "f32"},   {"cast", "f32", .to = "f16"}, {"round", "f16", .to = "f16"},
    {"add", "f16", .to = "f16"},    {"add", "f32", .to = "f32"},  {"mul", "bf16", .to = "bf16"},
    {"mul", "f64", .to = "f64"},    {"div", "f32", .to = "f32"},  {"div", "f16", .to = "f16"}};

static const char *const clause_texts[CLAUSES] = {
    "flush=inputs",     "flush=outputs",         "flushed_sign=any",     "near_subnormal=zero",
    "zero_sign=any",    "input_zero_sign=any",   "overflow=inf",         "overflow=any",
    "overflow=largest", "near_largest=overflow", "past_largest=bounded", "nonfinite=any",
    "halves=either",    "two_subnormals=either"};

typedef enum { BY_PIECE, BY_BLOCK, ONE_BY_ONE, WAYS } path;
static const char *const way_names[] = {"by piece", "by block", "one by one"};

typedef struct {
    char text[LB_MAX_SPEC];
} words;

typedef struct {
    bool allowed, special, over, missed;
} outcome;

static struct {
    uint64_t seed, state;
    question q;
    bool counts_up;
    size_t count;
    lb_value in[2][RUN];
    truth truth[RUN];
    uint64_t got[ROWS][RUN];
    lb_runner *runner;
    outcome found[ROWS][RUN]; /* by the judge of single results, for a failure's message */
    rules rules[ROWS];
    words texts[ROWS][LB_BOUNDS + 1];
    lb_plan plan;
    lb_case c;
    lb_row rows[ROWS];
} t;

/* The results that each path has taken. The linker sends the judge's calls through here. */
static struct { uint64_t inputs, by_pieces, by_cubics, singly; } taken[WAYS], *taking;

__typeof__(lb_judge_piece) real_piece __asm__("__real_lb_judge_piece"), count_piece
    __asm__("__wrap_lb_judge_piece");
__typeof__(lb_judge_assess) real_assess __asm__("__real_lb_judge_assess"), count_assess
    __asm__("__wrap_lb_judge_assess");

/* Other judges try other clauses, or results that no kernel gave. */
static bool is_of_row(const lb_judge *judge) {
    return t.runner && (uintptr_t)judge - (uintptr_t)t.runner->judge < sizeof t.runner->judge;
}

bool count_piece(const lb_judge *judge, const lb_piece_results *results, lb_truth *scratch,
                 bool *judged, lb_error *error) {
    if (!is_of_row(judge))
        return real_piece(judge, results, scratch, judged, error);
    uint64_t before = judge->tally->count.misrounded;
    bool ok = real_piece(judge, results, scratch, judged, error);
    *(results->piece->form == LB_CUBIC ? &taking->by_cubics : &taking->by_pieces) +=
        judge->tally->count.misrounded - before;
    return ok;
}

bool count_assess(const lb_judge *judge, const lb_block *block, size_t index, lb_finding *finding,
                  lb_error *error) {
    bool ok = real_assess(judge, block, index, finding, error);
    if (!is_of_row(judge))
        return ok;
    taking->singly += ok && finding->sample.misrounded && !finding->allowed;
    t.found[judge - t.runner->judge][finding->sample.position] =
        finding->allowed
            ? (outcome){.allowed = true}
            : (outcome){false, finding->sample.special, finding->over, finding->missed};
    return ok;
}

static int below(size_t count) {
    return (int)lb_draw_below(&t.state, count);
}

static bool one_in(size_t count) {
    return below(count) == 0;
}

static double value_of(const lb_type_info *type, uint64_t bits) {
    return (double)lb_to_real(type, bits);
}

/* Inputs */

static uint64_t draw_scattered(const lb_type_info *type) {
    double least = least_normal(t.q.out), most = largest(t.q.out);
    const double places[] = {0,         0,          0x1p-20,  0x1.8p-40, least,      least / 4,
                             1,         2.5,        0.5,      most,      sqrt(most), sqrt(least),
                             log(most), log(least), INFINITY, NAN};
    double x = one_in(3) ? ldexp(below(1 << 24), -21) : places[below(LB_COUNT(places))];
    uint64_t bits = lb_nearest_float(type, one_in(3) ? -x : x);
    return isfinite(x) && one_in(2) ? lb_step_from(type, bits, below(9) - 4) : bits;
}

static void draw_question(const scene *at) {
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDD, MPFR_RNDU, MPFR_RNDZ};
    static const char *const mode_names[] = {"rint", "floor", "ceil", "trunc"};
    t.c = (lb_case){.suite = "random", .name = "terms", .op = op_named(at->op), .rows = t.rows};
    int mode = one_in(4) && !t.c.op->rounds_to_whole ? 1 + below(3) : 0;
    words fields = {""};
    lb_append(fields.text, sizeof fields, "to=%s", at->to);
    if (!t.c.op->rounds_to_whole)
        lb_append(fields.text, sizeof fields, " mode=%s", mode_names[mode]);
    t.c.params = params_of(t.c.op, at->type, fields.text);
    t.q = (question){functions, &lb_types[t.c.params.in[0]], &lb_types[t.c.params.to], modes[mode]};
    while (strcmp(t.q.f->name, at->op) != 0)
        t.q.f++;

    t.counts_up = at->places;
    t.count = t.counts_up ? RUN : SCATTERED;
    uint64_t middle = t.counts_up ? lb_nearest_float(t.q.in, at->place[below(at->places)]) : 0;
    uint64_t before = RUN / 4 + below(RUN / 2);
    uint64_t first =
        lb_magnitude(t.q.in, middle) < before ? middle & t.q.in->sign : middle - before;
    for (size_t i = 0; i < t.count; i++) {
        double x[2] = {0};
        for (int k = 0; k < t.c.op->inputs; k++) {
            t.in[k][i] = lb_real(t.counts_up ? first + i : draw_scattered(t.q.in));
            x[k] = value_of(t.q.in, t.in[k][i].part[0]);
        }
        find_truth(&t.q, x, &t.truth[i]);
    }
}

/* Kernels */

typedef enum {
    RIGHT,
    STEPS_OFF,
    NOISY,
    BIASED,
    TRUNCATING,
    FLUSHING,
    SATURATING,
    /* These are far off. */
    FLUSHING_INPUTS,
    ZERO,
    WRONG_SIGN,
    NOT_A_NUMBER,
    INFINITE,
    ECHOING,
    FAULTS
} fault;

static double stepped(double y, int steps) {
    const lb_type_info *type = t.q.out;
    return isnan(y) ? y : value_of(type, lb_step_from(type, lb_nearest_float(type, y), steps));
}

static double result_for_zeros(const truth *it, bool keeps_sign) {
    double x[2];
    truth flushed;
    for (int k = 0; k < 2; k++)
        x[k] = fabs(it->x[k]) < least_normal(t.q.in) ? copysign(0, keeps_sign ? it->x[k] : 1)
                                                     : it->x[k];
    if (is_same(x[0], it->x[0]) && is_same(x[1], it->x[1]))
        return it->want;
    find_truth(&t.q, x, &flushed);
    mpfr_clear(flushed.z);
    return flushed.want;
}

/* `k` is from -4 to 4. */
static double faulty(fault kind, int k, const truth *it) {
    double y = it->want, zero = copysign(0, k < -2 ? -y : y);
    switch (kind) {
    case STEPS_OFF:
        return stepped(y, k);
    case NOISY:
        return stepped(y, below(2 * abs(k) + 1) - k);
    case BIASED:
        return mpfr_get_d(it->z, MPFR_RNDN) * (1 + ldexp(k * 0.3, -t.q.out->fraction_bits));
    case TRUNCATING:
        return !isnan(y) && mpfr_cmp_d(it->z, y) * y < 0 ? stepped(y, y < 0 ? 1 : -1) : y;
    case FLUSHING:
        return fabs(y) < least_normal(t.q.out) * (k % 2 ? 1 : 1.01) ? zero : y;
    case SATURATING:
        return isinf(y) ? stepped(copysign(largest(t.q.out), y), k > 0 ? (y < 0 ? k : -k) : 0) : y;
    case FLUSHING_INPUTS:
        return result_for_zeros(it, k >= 0);
    case ZERO:
        return zero;
    case WRONG_SIGN:
        return -y;
    case NOT_A_NUMBER:
        return NAN;
    case INFINITE:
        return copysign(INFINITY, zero);
    case ECHOING:
        return it->x[k > 0];
    default:
        return y;
    }
}

/* One fault throughout, and perhaps another in one result or a stretch of them. Spikes fill the
 * lists of failures and worst results, so that pieces may take what follows. */
static void draw_results(uint64_t *got) {
    fault usual = one_in(2) ? STEPS_OFF + below(3) : below(FAULTS), rare = below(FAULTS);
    int k = below(9) - 4, other = below(9) - 4;
    size_t first = below(t.count), length = one_in(2) ? 0 : one_in(2) ? 1 : below(t.count);
    bool has_spikes = t.counts_up && !one_in(3);
    for (size_t i = 0; i < t.count; i++)
        got[i] = lb_nearest_float(t.q.out, has_spikes && i % (RUN / 4) < LB_LISTED
                                               ? stepped(t.truth[i].want, 40)
                                           : i - first < length ? faulty(rare, other, &t.truth[i])
                                                                : faulty(usual, k, &t.truth[i]));
}

static bool recite(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                   lb_reply *reply, lb_error *error) {
    (void)opened, (void)reply, (void)error;
    for (int64_t i = 0; i < call->count; i++)
        lb_store_bits(call->operand[LB_OUT].data, t.q.out->size, (size_t)i,
                      t.got[kernel->variant][call->position + i]);
    return true;
}

static const lb_kernel_kind recital = {.call = recite};

/* Terms. Their sizes lie at the error of one of the row's own results. */

typedef struct {
    double ulps, abs, rel, x;
} errors;

static double usable(long double size) {
    return size > 0x1p-1000 && size < 0x1p1000 ? (double)size : 1;
}

static errors draw_errors(size_t row) {
    size_t i = below(t.count);
    const truth *it = &t.truth[i];
    long double ulps = weigh(&t.q, &(rules){0}, it, value_of(t.q.out, t.got[row][i])).ulps;
    long double abs = ldexpl(ulps, (int)place_at(t.q.out, it->z, ULP));
    return (errors){usable(ulps), usable(abs), usable(abs / fabsl(mpfr_get_ld(it->z, MPFR_RNDN))),
                    usable(fabs(it->x[0]))};
}

static double shortened(double size, int bits) {
    return ldexp(round(ldexp(size, bits - 1 - ilogb(size))), ilogb(size) + 1 - bits);
}

static bound draw_size(double error, double x, words *text) {
    bound it = {true, .size = shortened(error, one_in(2) ? 1 : one_in(2) ? 12 : 40)};
    if (one_in(4))
        it = (bound){true, .slope = shortened(usable(error / x), 12)};
    snprintf(text->text, sizeof *text, it.slope ? "%a * abs(x)" : "1 * %a", it.size + it.slope);
    return it;
}

static bound draw_max_ulp(const region *r, errors near, bool is_field, words *text) {
    double ulps = near.ulps < 900 ? near.ulps : 3;
    if (!is_field && one_in(6))
        return draw_size(near.ulps, near.x, text);
    bound it = {true, .size = one_in(8) ? 0.5 : round(ulps) + (one_in(4) ? below(3) : 0)};
    if (!is_field && one_in(5)) {
        it.slope = 2;
        snprintf(text->text, sizeof *text, "%g + 2*abs(x)", it.size);
        return it;
    }
    bool is_plain = !r->strict && r->unit == ULP;
    if (one_in(3))
        it.size = is_plain ? (round(ulps * 1e6) - one_in(3)) / 1e6 : round(ulps * 64) / 64;
    it.size = fabs(it.size);
    it.is_figure = is_plain && it.size != 0.5 && it.size != round(it.size);
    snprintf(text->text, sizeof *text, "%.9g", it.size);
    return it;
}

static void draw_bounds(size_t row, region *r, bool are_fields) {
    words *text = t.texts[row];
    errors near = draw_errors(row);
    if (!one_in(3))
        r->ulp = draw_max_ulp(r, near, are_fields, &text[LB_MAX_ULP]);
    if (one_in(4))
        r->abs = draw_size(near.abs, near.x, &text[LB_MAX_ABS]);
    if (one_in(4))
        r->rel = draw_size(near.rel, near.x, &text[LB_MAX_REL]);
}

static void draw_region(size_t row, region *r, bool is_last, char *spec) {
    static const char *const units[] = {"ulp", "gap", "steps"};
    *r = (region){.input = below(t.c.op->inputs), .any = one_in(8), .strict = one_in(4)};
    r->edge = t.truth[below(t.count)].x[r->input];
    r->edge = isfinite(r->edge) ? r->edge : below(9);
    r->test = (char)(!is_last || one_in(3) ? "<<>>="[below(5)] : 0);
    r->unit = one_in(2) ? ULP : below(3);
    lb_append(spec, LB_MAX_SPEC, "%s", *spec ? "; " : "");
    if (r->test)
        lb_append(spec, LB_MAX_SPEC, "where=%c %s %a | ", "xy"[r->input],
                  r -> test == '=' ? "==" : (char[]){r->test, 0}, r->edge);
    lb_append(spec, LB_MAX_SPEC, "any=%s", r->any ? "true" : "false");
    if (r->any)
        return;
    draw_bounds(row, r, false);
    const bool given[] = {r->ulp.given, r->abs.given, r->rel.given};
    for (int i = 0; i < LB_BOUNDS; i++)
        if (given[i])
            lb_append(spec, LB_MAX_SPEC, " | %s=%s", lb_region_keys[i], t.texts[row][i].text);
    if (r->ulp.given && r->unit != ULP)
        lb_append(spec, LB_MAX_SPEC, " | unit=%s", units[r->unit]);
    if (r->strict && (given[0] || given[1] || given[2]))
        lb_append(spec, LB_MAX_SPEC, " | strict=true");
    if (t.q.mode == MPFR_RNDN && !t.q.f->by_rule && one_in(4)) {
        r->trunc = !(r->either = one_in(2));
        lb_append(spec, LB_MAX_SPEC, " | rounds=%s", r->either ? "either" : "trunc");
    }
}

static void give(lb_terms *terms, const char *name, const char *text) {
    SUCCEEDS(lb_term_parse(name, text, terms, &error));
}

static void draw_budget(size_t row, rules *it, lb_terms *terms) {
    words *text = t.texts[row];
    if (one_in(4)) {
        errors near = draw_errors(row);
        it->has_tolerance = terms->has_tolerance = true;
        it->rtol = terms->tolerance.rtol = one_in(3) ? 0 : shortened(fmin(near.rel, 1), 3);
        /* |y - z| = |y| + |z| is a tie that no precision could prove. */
        it->atol = terms->tolerance.atol = one_in(2) || it->rtol == 1 ? 0 : shortened(near.abs, 3);
        it->share = terms->tolerance.share = below(4) / 4.0;
    }
    if (one_in(2)) {
        *text[LB_BOUNDS].text = '\0';
        it->regions = 1 + below(MOST_REGIONS);
        for (int i = 0; i < it->regions; i++)
            draw_region(row, &it->region[i], i + 1 == it->regions, text[LB_BOUNDS].text);
        give(terms, "spec", text[LB_BOUNDS].text);
        return;
    }
    draw_bounds(row, it->region, true);
    const bool given[] = {it->region->ulp.given, it->region->abs.given, it->region->rel.given};
    for (int i = 0; i < LB_BOUNDS; i++)
        if (given[i])
            give(terms, lb_region_keys[i], text[i].text);
    it->regions = !it->has_tolerance || given[0] || given[1] || given[2];
}

/* False if a region cannot be reached. */
static bool draw_terms(size_t row) {
    rules *it = &t.rules[row];
    lb_terms *terms = &t.rows[row].terms;
    *it = (rules){0};
    *terms = (lb_terms){0};
    draw_budget(row, it, terms);
    size_t rarity = one_in(4) ? 1000 : 2 + below(4);
    for (int i = 0; i < CLAUSES; i++) {
        lb_contract with = terms->contract;
        SUCCEEDS(lb_parse_contract(clause_texts[i], &with, &error));
        it->has[i] =
            one_in(rarity) && lb_clauses_that_apply(with, t.c.op, &t.c.params, false) == with;
        terms->contract = it->has[i] ? with : terms->contract;
    }
    lb_error why;
    bool settled = lb_settle_terms(&t.plan, &t.c, terms, &t.rows[row].skip, &why);
    if (!settled && !strstr(why.message, "reach"))
        fail_msg("%s", why.message);
    return settled;
}

/* Judging */

static void judge(path way, size_t rows, lb_result *results) {
    lb_gen_source *sources = lb_gen_sources(&t.plan.arena, t.c.op, &t.c.params, 1);
    uint64_t first = t.in[0][0].part[0];
    for (int k = 0; k < t.c.op->inputs; k++) {
        for (size_t i = t.count; i < RUN; i++) /* fewer inputs would get no screens */
            t.in[k][i] = t.in[k][i - t.count];
        SUCCEEDS((t.c.input[k].gen = way == BY_PIECE
                                         ? lb_gen_bit_range(sources, first, first + RUN - 1, &error)
                                         : lb_gen_values(&sources[k], t.in[k], RUN, &error)));
    }
    SUCCEEDS(lb_case_complete(&t.plan, &t.c, &error));
    lb_pulse pulse = {0};
    lb_runner *runner = t.runner =
        lb_runner_new(&t.c, &(lb_oracle_options){t.seed, way == ONE_BY_ONE, false}, &pulse);
    assert_non_null(runner);
    taking = &taken[way];
    lb_start_chunk(runner, 0, t.count); /* as one chunk, so that its lists are soon full */
    runner->rows = (1U << rows) - 1;
    lb_error why;
    bool is_done = lb_run_stream(runner, &why);
    for (size_t row = 0; row < rows; row++) {
        if (!is_done) { /* find the rows that are to blame */
            lb_tally_clear(runner->tally[row]);
            runner->rows = 1U << row;
            if (!lb_run_stream(runner, &why))
                lb_tally_stop(runner->tally[row], LB_ERRED, 0, why.message);
        }
        results[row] = (lb_result){.c = &t.c, .row = &t.rows[row]};
        SUCCEEDS(lb_result_open(&results[row], &error));
        lb_result_add(&results[row], 0, runner->tally[row]);
        SUCCEEDS(lb_result_conclude(&results[row], &error));
        taking->inputs += results[row].tally->count.misrounded;
    }
    lb_runner_free(runner);
}

typedef struct {
    char text[4000];
} account;

#define SAY(it, ...) lb_append((it).text, sizeof(it).text, __VA_ARGS__)

static void say_counts(account *it, const lb_counts *n) {
    if (n->inputs)
        SAY(*it,
            "%" PRIu64 " inputs, %" PRIu64 " allowed, %" PRIu64 " misrounded, %" PRIu64
            " special, %" PRIu64 " measured, %" PRIu64 " over, %" PRIu64 " missed",
            n->inputs, n->allowed, n->misrounded, n->special, n->measured, n->over, n->missed);
    SAY(*it, "\n");
}

static account by_the_rules(size_t row) {
    const rules *terms = &t.rules[row];
    lb_counts counts[1 + MOST_REGIONS + 1] = {0}, *all = counts;
    account first = {""};
    for (size_t i = 0; i < t.count; i++) {
        ruling it = rule(&t.q, terms, &t.truth[i], value_of(t.q.out, t.got[row][i]));
        outcome found = t.found[row][i], right = {it.allowed, it.special, it.over, it.missed};
        if (!*first.text && !terms->region[it.region].any &&
            memcmp(&found, &right, sizeof found) != 0)
            SAY(first, "at %a, %a: got %a, want %a; allowed %d, special %d, over %d, missed %d\n",
                t.truth[i].x[0], t.truth[i].x[1], value_of(t.q.out, t.got[row][i]), t.truth[i].want,
                it.allowed, it.special, it.over, it.missed);
        for (lb_counts *n = all; n <= &counts[1 + it.region]; n += 1 + it.region) {
            n->inputs++;
            n->allowed += it.allowed;
            n->misrounded += it.misrounded;
            n->special += it.special;
            n->measured += it.measured;
            n->over += it.over;
            n->missed += it.missed;
        }
    }
    account it = first;
    SAY(it, "%s\n",
        all->special || all->over || all->missed > terms->share * all->measured ? "fail"
        : all->allowed == all->inputs                                           ? "skip"
                                                                                : "pass");
    for (size_t i = 0; i < LB_COUNT(counts); i++)
        say_counts(&it, &counts[i]);
    return it;
}

static account counts_of(const lb_result *result) {
    account it = {""};
    SAY(it, "%s\n", lb_verdict_names[result->verdict]);
    say_counts(&it, &result->tally->count);
    for (int i = 0; i <= MOST_REGIONS; i++)
        say_counts(&it, &result->tally->region[i].count);
    return it;
}

static account figures_of(const lb_result *result) {
    const lb_tally *tally = result->tally;
    const lb_counts *n = &tally->count;
    account it = {""};
    SAY(it,
        "%s\n%" PRIu64 " free, %" PRIu64 " on the wrong side, %" PRIu64 " failed, %" PRIu64
        " steps, rel %Lg\n",
        result->note, n->free, n->wrong_side, n->failed, n->max_steps,
        lb_six_digits(tally->max_vendor_rel));
    for (const lb_region_tally *part = tally->region; part <= &tally->region[MOST_REGIONS]; part++)
        if (part->has_worst)
            SAY(it, "abs %Lg, %s at %" PRIu64 "\n", lb_six_digits(part->max_abs),
                lb_format_ulps(part->worst.error).text, part->worst.position);
    lb_listing listing;
    lb_result_listing(result, &listing);
    for (const lb_range *range = listing.range; range < listing.range + listing.range_count;
         range++)
        SAY(it, "%" PRIu64 ": %s ", range->failed, lb_format_ulps(range->worst.error).text);
    for (size_t i = 0; i < listing.count; i++)
        SAY(it, "%" PRIu64 "%s ", listing.item[i]->position, listing.item[i]->fails ? "!" : "");
    for (int bin = 0; bin < LB_BINS; bin++)
        if (tally->histogram[bin])
            SAY(it, "[%d] %" PRIu64 " ", bin - LB_ZERO_BIN, tally->histogram[bin]);
    uint64_t grades = 0;
    for (const lb_stretch *at = tally->stretches; at < tally->stretches + tally->stretch_count;
         at++)
        for (size_t i = 0; i < LB_SLICES; i++)
            grades += at->grade[i] * lb_hash(at->index, i);
    SAY(it, "slices %" PRIx64, grades);
    return it;
}

static uint64_t first_seed, seeds = LB_COUNT(runs), differences, verdicts[LB_VERDICT_COUNT];

static void compare(const lb_result *result, path way, account found, account expected) {
    if (strcmp(found.text, expected.text) == 0)
        return;
    differences++;
    printf("seed %" PRIu64 ", row %s, %s: %s of %s from %a, %s\nbudget %s\ncontract %s\nnote %s\n"
           "-- found\n%s\n-- expected\n%s\n\n",
           t.seed, result->row->kernel.label, way_names[way], t.c.op->name, t.q.in->name,
           t.truth->x[0], lb_format_params(t.c.op, &t.c.params).text,
           lb_format_budget(&result->row->terms).text,
           lb_format_contract(result->row->terms.contract).text, result->note, found.text,
           expected.text);
    fflush(stdout);
}

static void try_scene(const scene *at, uint64_t seed) {
    static char labels[ROWS][4];
    t.state = lb_hash(1, t.seed = seed);
    draw_question(at);
    for (; t.c.row_count < ROWS; t.c.row_count++) {
        size_t row = t.c.row_count;
        snprintf(labels[row], sizeof *labels, "%zu", row);
        t.rows[row] =
            (lb_row){.kernel = {&recital, labels[row], .batch = SPAN, .variant = (int)row}};
        draw_results(t.got[row]);
        while (!draw_terms(row)) {
        }
    }
    lb_result results[WAYS][ROWS];
    const size_t rows[WAYS] = {t.counts_up ? ROWS : 0, ROWS, t.counts_up ? SLOW_ROWS : ROWS};
    for (path way = 0; way < WAYS; way++)
        if (rows[way])
            judge(way, rows[way], results[way]);
    for (size_t row = 0; row < ROWS; row++) {
        const lb_result *plainest = &results[row < rows[ONE_BY_ONE] ? ONE_BY_ONE : BY_BLOCK][row];
        account counts = row < rows[ONE_BY_ONE] ? by_the_rules(row) : counts_of(plainest);
        account figures = figures_of(plainest);
        verdicts[plainest->verdict]++;
        for (path way = 0; way < WAYS; way++) {
            if (row >= rows[way])
                continue;
            compare(&results[way][row], way, counts_of(&results[way][row]), counts);
            compare(&results[way][row], way, figures_of(&results[way][row]), figures);
            lb_result_free(&results[way][row]);
        }
    }
    for (size_t i = 0; i < t.count; i++)
        mpfr_clear(t.truth[i].z);
    lb_kernels_close();
    lb_arena_free(&t.plan.arena);
    t.plan = (lb_plan){0};
}

TEST(every_path_gives_the_rows_that_the_rules_do) {
    for (uint64_t seed = first_seed; seed < first_seed + seeds; seed++) {
        try_scene(&runs[seed % LB_COUNT(runs)], seed);
        for (uint64_t i = seed * SCATTERS_PER_RUN; i < (seed + 1) * SCATTERS_PER_RUN; i++)
            try_scene(&scatters[i % LB_COUNT(scatters)], i);
    }
    assert_int_equal(differences, 0);
}

/* Only wrong results count, since they are what a budget is about. */
TEST(each_path_was_taken) {
    for (path way = 0; way < WAYS; way++)
        printf("%s: %" PRIu64 " misrounded, %" PRIu64 " in cubics, %" PRIu64
               " in other pieces, %" PRIu64 " singly\n",
               way_names[way], taken[way].inputs, taken[way].by_cubics, taken[way].by_pieces,
               taken[way].singly);
    printf("%" PRIu64 " rows passed and %" PRIu64 " failed\n", verdicts[LB_PASS],
           verdicts[LB_FAIL]);
    assert_true(taken[BY_PIECE].by_cubics > RUN && taken[BY_PIECE].by_pieces > RUN);
    for (path way = BY_BLOCK; way < WAYS; way++)
        assert_int_equal(taken[way].by_cubics + taken[way].by_pieces, 0);
    assert_true(taken[BY_BLOCK].singly + RUN < taken[BY_BLOCK].inputs);
    assert_true(taken[ONE_BY_ONE].singly >= taken[ONE_BY_ONE].inputs);
    assert_true(verdicts[LB_PASS] > seeds && verdicts[LB_FAIL] > seeds);
}

int main(int count, char **word) {
    if (count == 3) {
        first_seed = strtoull(word[1], NULL, 0);
        seeds = strtoull(word[2], NULL, 0);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_rows_that_the_rules_do),
        cmocka_unit_test(each_path_was_taken)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
