/* Every screen against MPFR, input by input, in each instruction set of this CPU.
 *
 * The comparison follows the words of lb_truth, and shares no code with the run's audit. */
#include <inttypes.h>
#include <math.h>

#include "core/random.h"
#include "engine/inputs/gen.h"
#include "engine/ops/fields.h"
#include "ref/estimates/strips.h"
#include "ref/exact/measure.h"
#include "ref/exact/record.h"
#include "ref/exact/reference.h"
#include "ref/ops/functions.h"
#include "ref/screens/directed.h"
#include "tests/unit/random_formula.h"
#include "tests/unit/support.h"

enum { SCATTERED = 150, SHORT_RUN = 70, MOST_PRECISION = 1024, MOST_CROSSED = 6000 };

/* One op with one set of fields. */
typedef struct {
    const lb_op *op;
    lb_params params;
    lb_oracle *screen, *oracle;
    const lb_gen *pool[LB_MAX_INPUTS]; /* edges, ties, and values of every size */
    uint64_t seed, inputs, proved;
    bool may_be_undecided, undecided; /* as a random formula can be */
} subject;

static _Alignas(64) uint64_t room[LB_MAX_INPUTS][LB_BLOCK];
static lb_truth truths[LB_ISA_COUNT];

static bool screen_room(lb_oracle *oracle, size_t count, lb_truth *truth, lb_error *error) {
    const void *in[LB_MAX_INPUTS] = {room[0], room[1], room[2]};
    memset(truth, 0x55, sizeof *truth); /* so that no earlier answer can stand in for one */
    truth->range = lb_array_range(oracle->params.in[0], room[0], count);
    truth->flat = false;
    return lb_screen(oracle, in, count, truth, error);
}

/* Compares (|z| - |want|) / unit, for one end of z, with offset + side * its uncertainty. */
static int compare_end(lb_oracle *oracle, mpfr_srcptr end, double offset, double radius, int side) {
    const lb_type_info *type = &lb_types[oracle->params.to];
    MPFR_DECL_INIT(want, 64);
    MPFR_DECL_INIT(excess, 256);
    MPFR_DECL_INIT(limit, 256);
    lb_set_extended(want, type, oracle->answer.want.part[0]);
    mpfr_sub(excess, end, want, MPFR_RNDN);
    mpfr_mul_si(excess, excess, mpfr_signbit(want) ? -1 : 1, MPFR_RNDN);
    mpfr_set_d(limit, fabs(offset), MPFR_RNDN);
    mpfr_div_2si(limit, limit, 51, MPFR_RNDN);
    mpfr_add_d(limit, limit, radius, MPFR_RNDN);
    mpfr_mul_si(limit, limit, side, MPFR_RNDN);
    mpfr_add_d(limit, limit, offset, MPFR_RNDN);
    mpfr_mul_2si(limit, limit, lb_unit_exponent(type, &oracle->z[0]), MPFR_RNDN);
    return mpfr_cmp(excess, limit);
}

/* A z that no precision parts from the edge, as tanh(1e30) from 1, need only touch it. */
static bool encloses(lb_oracle *oracle, double offset, double radius) {
    lb_enclosure *z = &oracle->z[0];
    while (isfinite(offset) && radius >= 0 && isfinite(radius) &&
           compare_end(oracle, lb_far_end(z), offset, radius, -1) >= 0 &&
           compare_end(oracle, lb_near_end(z), offset, radius, 1) <= 0) {
        if (oracle->precision >= MOST_PRECISION ||
            (compare_end(oracle, lb_near_end(z), offset, radius, -1) >= 0 &&
             compare_end(oracle, lb_far_end(z), offset, radius, 1) <= 0))
            return true;
        SUCCEEDS(lb_oracle_refine(oracle, &error));
    }
    return false;
}

/* What is wrong with the screen's answer to the input that the oracle was last asked about. */
static const char *fault_in(lb_oracle *oracle, const lb_truth *truth, size_t i) {
    const lb_type_info *type = &lb_types[oracle->params.to];
    const lb_answer *answer = &oracle->answer;
    uint64_t want = answer->want.part[0], screened = lb_load_bits(truth->want, type->size, i);
    double offset = truth->offset[i];
    if (lb_is_nan(type, want) ? !lb_is_nan(type, screened) : screened != want)
        return "want";
    if (truth->mark[i] != answer->mark)
        return "mark";
    if (truth->flat && screened != lb_load_bits(truth->want, type->size, 0))
        return "claim of one answer for all";
    if (lb_is_rule(oracle->reference) || lb_is_nan(type, want))
        return NULL;
    if (!answer->finite)
        return isnan(offset) ? NULL : "offset from an infinite z";
    if (answer->beyond[0])
        return offset >= 0 ? NULL : "offset from an overflow";
    if (lb_starts_binade(type, want) && !lb_is_zero(type, want) &&
        (offset < 0) != (compare_end(oracle, lb_near_end(&oracle->z[0]), 0, 0, 0) < 0))
        return "side of a power of two";
    lb_location place = {.flat = true};
    if (truth->flat)
        SUCCEEDS(lb_oracle_locate(oracle, &place, &error));
    if (!place.flat)
        return "claim that a right result has error 0";
    return encloses(oracle, offset, truth->radius[i]) ? NULL : "enclosure";
}

static bool is_undecided(subject *s, const lb_error *error) {
    return s->undecided = s->may_be_undecided && strstr(error->message, "cannot be decided");
}

static void check_room(subject *s, size_t count) {
    for (int isa = 0; isa < LB_ISA_COUNT && !s->undecided; isa++) {
        if (!lb_isa_available((lb_isa)isa))
            continue;
        lb_isa_set((lb_isa)isa);
        SUCCEEDS(screen_room(s->screen, count, &truths[isa], &error) || is_undecided(s, &error));
    }
    for (size_t i = 0; i < count && !s->undecided; i++) {
        lb_value in[LB_MAX_INPUTS];
        lb_answer answer;
        for (int k = 0; k < s->op->inputs; k++)
            in[k] = lb_load(s->params.in[k], room[k], i);
        if (s->may_be_undecided && truths[0].mark[i] == LB_IN_DOUBT) {
            s->inputs++;
            continue;
        }
        SUCCEEDS(lb_oracle_ask(s->oracle, in, &answer, &error) || is_undecided(s, &error));
        for (int isa = 0; isa < LB_ISA_COUNT && !s->undecided; isa++) {
            const lb_truth *truth = &truths[isa];
            s->inputs += lb_isa_available((lb_isa)isa);
            if (!lb_isa_available((lb_isa)isa) || truth->mark[i] == LB_IN_DOUBT)
                continue;
            s->proved++;
            const char *fault = fault_in(s->oracle, truth, i);
            if (fault)
                fail_msg("%s --type %s%s --isa %s, input %s (%zu of %zu): wrong %s. The screen has "
                         "%s, mark %d, offset %a, radius %a; MPFR has %s, mark %d",
                         s->op->name, lb_field_print(lb_param_fields, &s->params).text,
                         lb_format_flags(s->op, &s->params).text, lb_isa_names[isa],
                         lb_format_inputs(s->params.in, s->op->inputs, in).text, i, count, fault,
                         lb_format_bits(s->params.to, lb_load(s->params.to, truth->want, i)).text,
                         truth->mark[i], truth->offset[i], truth->radius[i],
                         lb_format_bits(s->params.to, answer.want).text, answer.mark);
        }
    }
}

static void check_scattered(subject *s) {
    for (uint64_t first = 0, total = s->pool[0]->count; first < total; first += LB_BLOCK) {
        size_t count = total - first < LB_BLOCK ? total - first : LB_BLOCK;
        if (first + LB_BLOCK < total && s->op->formula &&
            lb_draw_below(&s->seed, total) > MOST_CROSSED)
            continue; /* a sample of the crossed edges */
        for (int k = 0; k < s->op->inputs; k++)
            lb_gen_fill(s->pool[k], first, count, room[k]);
        check_room(s, count);
    }
}

/* One input steps through a value of the pool, and the others keep theirs. */
static void check_run(subject *s, size_t count, uint64_t step) {
    uint64_t at = lb_draw_below(&s->seed, s->pool[0]->count);
    int moving = lb_draw_between(&s->seed, 0, s->op->inputs - 1);
    for (int k = 0; k < s->op->inputs; k++) {
        size_t size = lb_types[s->params.in[k]].size;
        lb_gen_fill(s->pool[k], at, 1, room[k]);
        uint64_t centre = lb_load_bits(room[k], size, 0), before = lb_draw_below(&s->seed, count);
        for (size_t i = 0; i < count; i++)
            lb_store_bits(room[k], size, i,
                          (centre + (k == moving ? (i - before) * step : 0)) &
                              lb_types[s->params.in[k]].all_ones);
    }
    check_room(s, count);
}

/* A rule has a thousand sets of fields and few paths, and a function the reverse. */
static void check_runs(subject *s) {
    int runs =
        lb_op_has_field(s->op, "to") || s->params.to != LB_F32 || s->may_be_undecided ? 8 : 80;
    for (int run = 0; run < runs; run++) {
        int bits = 8 * (int)lb_types[s->params.in[0]].size;
        int shift = run % 4 == 3 ? lb_draw_between(&s->seed, 1, bits / 2) : 0;
        check_run(s, 1 + lb_draw_below(&s->seed, SHORT_RUN), (uint64_t)1 << shift);
    }
    for (int run = 0; run < runs; run += 16)
        if (lb_draw_below(&s->seed, 16) < (uint64_t)runs)
            check_run(s, LB_BLOCK, 1);
}

static const lb_gen *ordinary_values(lb_gen_source *source, lb_error *error) {
    const lb_type_info *type = &lb_types[source->type];
    if (lb_is_small(type) || lb_is_truth(type))
        return lb_gen_random_bits(source, SCATTERED, error);
    return type->kind == LB_FLOAT ? lb_gen_uniform(source, lb_nearest_float(type, -1.5),
                                                   lb_nearest_float(type, 6), SCATTERED, error)
                                  : lb_gen_uniform(source, 0, 127, SCATTERED, error);
}

static void make_pool(subject *s, lb_arena *arena) {
    lb_gen_source *sources = lb_gen_sources(arena, s->op, &s->params, s->seed);
    const lb_gen *edges[LB_MAX_INPUTS] = {0};
    assert_non_null(sources);
    for (int k = 0; k < s->op->inputs; k++)
        SUCCEEDS((edges[k] = lb_gen_edges(&sources[k], &error)));
    SUCCEEDS(lb_gen_cross(sources, edges, &error));
    for (int k = 0; k < s->op->inputs; k++) {
        const lb_gen **parts = lb_arena_alloc(arena, 4, sizeof(lb_gen *));
        parts[0] = edges[k];
        SUCCEEDS((parts[1] = lb_gen_random_bits(&sources[k], SCATTERED, &error)) &&
                 (parts[2] = ordinary_values(&sources[k], &error)) &&
                 (!s->op->tie || (parts[3] = lb_gen_ties(&sources[k], SCATTERED, &error))) &&
                 (s->pool[k] = lb_gen_concat(&sources[k], parts, s->op->tie ? 4 : 3, &error)));
    }
}

static bool is_screened(const lb_op *op, const lb_params *params) {
    for (int k = 0; k < LB_OPERANDS; k++)
        if (lb_op_has_operand(op, k) && !lb_op_takes(op, params, k, &(lb_error){""}))
            return false;
    return params->sat == lb_saturates(params) &&
           lb_screen_serves(lb_op_screen(op, params), params, UINT32_MAX);
}

/* The types, modes and `sat`, as the digits of a number. False if the op has no such field. */
static bool params_at(const lb_op *op, int output, int index, lb_params *params) {
    lb_type from = (lb_type)(index % LB_TYPE_COUNT);
    *params = (lb_params){.in = {from, from, from},
                          .inputs = op->inputs,
                          .to = (lb_type)(index / LB_TYPE_COUNT % LB_TYPE_COUNT),
                          .mode = (lb_mode)(index / LB_TYPE_COUNT / LB_TYPE_COUNT % LB_MODE_COUNT),
                          .sat = index / LB_TYPE_COUNT / LB_TYPE_COUNT / LB_MODE_COUNT};
    strncpy(params->constant, op->constant ? op->constant : "", LB_MAX_CONSTANT);
    params->formula = op->formula;
    params->outputs = op->outputs;
    params->output = output;
    for (int k = 0; k < op->outputs; k++)
        params->out[k] = params->to;
    const char *usual = op->operand[LB_OUT + output].usual;
    return (lb_op_has_field(op, "to") ||
            strcmp(lb_types[params->to].name, usual ? usual : lb_types[from].name) == 0) &&
           (lb_op_has_field(op, "mode") || params->mode == op->mode) &&
           (lb_op_has_field(op, "sat") || !params->sat);
}

static void check_subject(subject *s, void (*check)(subject *s)) {
    lb_arena arena = {0};
    s->screen = lb_oracle_new(lb_op_screen(s->op, &s->params), &s->params);
    s->oracle = lb_oracle_new(lb_op_reference(s->op, &s->params), &s->params);
    make_pool(s, &arena);
    check(s);
    lb_oracle_free(s->screen);
    lb_oracle_free(s->oracle);
    lb_arena_free(&arena);
}

static void check_output(const lb_op *op, int output, void (*check)(subject *s)) {
    subject s = {.op = op};
    for (int index = 0; index < LB_TYPE_COUNT * LB_TYPE_COUNT * LB_MODE_COUNT * 2; index++) {
        if (!params_at(op, output, index, &s.params) || !is_screened(op, &s.params))
            continue;
        s.seed = lb_hash_text((uint64_t)index, op->name);
        bool has_small =
            lb_is_small(&lb_types[s.params.in[0]]) || lb_is_small(&lb_types[s.params.to]);
        subject before = s;
        if (!has_small || s.seed % 8 == 0) /* they share their code, so a sample serves */
            check_subject(&s, check);
        /* A small float takes frexp's formula, whose floor(log2(x)) only MPFR can decide at a power
         * of two. Many of its values are one, so its answers are checked but not counted. */
        if (has_small && strcmp(op->name, "frexp") == 0)
            s = before;
    }
    /* A screen that is always in doubt is never wrong. */
    if (lb_op_computes(op) && !lb_op_is_over_tensors(op) && s.proved <= s.inputs / 4 * 3)
        fail_msg("the screens of %s proved only %s of %s answers", op->name,
                 lb_format_count(s.proved).text, lb_format_count(s.inputs).text);
}

static void check_op(const lb_op *op, void (*check)(subject *s)) {
    for (int output = 0; output < op->outputs; output++)
        check_output(op, output, check);
}

TEST(screens_are_right_on_scattered_inputs) {
    for (size_t i = 0; i < lb_op_count; i++)
        check_op(&lb_ops[i], check_scattered);
}

TEST(screens_are_right_on_runs_of_inputs) {
    for (size_t i = 0; i < lb_op_count; i++)
        check_op(&lb_ops[i], check_runs);
}

/* Every input of a rule's piece is held to the screen, and a few of any piece to MPFR. */
static void check_piece(subject *s, const lb_piece *piece) {
    size_t size = lb_types[s->params.to].size;
    for (size_t i = 0; i < piece->count && lb_is_rule(s->oracle->reference); i++) {
        if (i % LB_BLOCK == 0) {
            size_t count = piece->count - i < LB_BLOCK ? piece->count - i : LB_BLOCK;
            for (size_t k = 0; k < count; k++)
                lb_store_bits(room[0], sizeof piece->first, k, piece->first + i + k);
            SUCCEEDS(screen_room(s->screen, count, &truths[1], &error));
        }
        assert_true(lb_piece_record(piece, s->params.to, i, &truths[0]));
        if (lb_load_bits(truths[0].want, size, 0) !=
                lb_load_bits(truths[1].want, size, i % LB_BLOCK) ||
            truths[0].mark[0] != truths[1].mark[i % LB_BLOCK])
            fail_msg("%s%s: the piece from %#x differs from the screen at input %zu", s->op->name,
                     lb_format_flags(s->op, &s->params).text, piece->first, i);
    }
    const size_t places[] = {0, piece->count - 1, lb_draw_below(&s->seed, piece->count)};
    for (size_t k = 0; k < LB_COUNT(places); k++) {
        lb_answer answer;
        truths[0].flat = piece->form == LB_CONSTANT;
        if (!lb_piece_record(piece, s->params.to, places[k], &truths[0]))
            continue;
        SUCCEEDS(
            lb_oracle_ask(s->oracle, &(lb_value){{piece->first + places[k], 0}}, &answer, &error) ||
            is_undecided(s, &error));
        if (s->undecided)
            return;
        const char *fault = fault_in(s->oracle, &truths[0], 0);
        if (fault)
            fail_msg("%s%s: the piece from %#x has a wrong %s at input %zu", s->op->name,
                     lb_format_flags(s->op, &s->params).text, piece->first, fault, places[k]);
    }
}

static uint64_t forms_seen[LB_CUBIC + 1];

/* Pieces start at the pool's values, or shortly before them. */
static void check_pieces(subject *s) {
    s->proved = s->inputs = 1;
    for (int run = 0;
         run < (s->may_be_undecided ? 25 : 150) && lb_screen_describes(s->screen) && !s->undecided;
         run++) {
        lb_piece piece = {.count = 1 + lb_draw_below(&s->seed, LB_MOST_PIECE)};
        lb_gen_fill(s->pool[0], lb_draw_below(&s->seed, s->pool[0]->count), 1, &piece.first);
        piece.first -= run % 2 ? (uint32_t)lb_draw_below(&s->seed, piece.count) : 0;
        size_t most = piece.count;
        if (piece.first > UINT32_MAX - most)
            continue;
        SUCCEEDS(lb_describe(s->screen, &piece, &error) || is_undecided(s, &error));
        assert_in_range(piece.count, 1, most);
        forms_seen[piece.form]++;
        if (piece.form != LB_NO_FORMULA)
            check_piece(s, &piece);
    }
}

TEST(pieces_are_right) {
    for (size_t i = 0; i < lb_op_count; i++)
        check_op(&lb_ops[i], check_pieces);
    for (int form = LB_CONSTANT; form <= LB_CUBIC; form++)
        assert_true(forms_seen[form] > 500);
}

static uint64_t lines_turned;

static void check_turned(const subject *s, lb_oracle *directed, uint64_t in, uint64_t want) {
    lb_answer answer;
    SUCCEEDS(lb_oracle_ask(directed, &(lb_value){{in, 0}}, &answer, &error));
    if (!lb_is_same(&lb_types[s->params.to], want, answer.want.part[0]))
        fail_msg("%s%s, input %#" PRIx64 ": the screen has %#" PRIx64, s->op->name,
                 lb_format_flags(s->op, &directed->params).text, in, want);
}

static void check_turned_block(subject *s, lb_oracle *directed) {
    const size_t size = lb_types[s->params.to].size;
    uint8_t done[SCATTERED];
    for (size_t i = 0; i < SCATTERED; i++)
        lb_gen_fill(s->pool[0], lb_draw_below(&s->seed, s->pool[0]->count), 1,
                    (char *)room[0] + i * size);
    SUCCEEDS(screen_room(s->screen, SCATTERED, &truths[0], &error));
    lb_direct_most(&directed->params, &truths[0], SCATTERED, done);
    for (size_t i = 0; i < SCATTERED; s->proved += done[i++])
        if (done[i])
            check_turned(s, directed, lb_load_bits(room[0], size, i),
                         lb_load_bits(truths[0].want, size, i));
    s->inputs += SCATTERED;
}

static void check_turned_piece(subject *s, lb_oracle *directed) {
    lb_piece piece = {.count = LB_BLOCK}, cubic;
    lb_gen_fill(s->pool[0], lb_draw_below(&s->seed, s->pool[0]->count), 1, &piece.first);
    piece.first -= piece.first % LB_BLOCK;
    SUCCEEDS(lb_describe(s->screen, &piece, &error));
    if (lb_line_as_cubic(&piece, &cubic)) {
        check_piece(s, &cubic);
        piece = cubic;
        lines_turned++;
    }
    size_t index = lb_draw_below(&s->seed, piece.count);
    if (!lb_piece_record(&piece, LB_F32, index, &truths[0]))
        return;
    uint64_t want = lb_load_bits(truths[0].want, sizeof piece.first, 0);
    if (lb_direct(&directed->params, truths[0].offset[0], truths[0].radius[0], &want))
        check_turned(s, directed, piece.first + index, want);
}

static void check_modes(subject *s) {
    static const lb_mode modes[] = {LB_FLOOR, LB_CEIL, LB_TRUNC};
    for (size_t k = 0; k < LB_COUNT(modes); k++) {
        lb_params params = s->params;
        params.rounding = params.mode = modes[k];
        lb_oracle *directed = lb_oracle_new(lb_op_reference(s->op, &params), &params);
        lb_isa_set(lb_isa_available(k % LB_ISA_COUNT) ? k % LB_ISA_COUNT : LB_GENERIC);
        check_turned_block(s, directed);
        for (int run = 0; run < 40 && params.to == LB_F32; run++)
            check_turned_piece(s, directed);
        lb_oracle_free(directed);
    }
}

TEST(blocks_and_pieces_are_right_in_directed_modes) {
    static const char *const cases[][2] = {{"sqrt", "f32"}, {"exp", "f32"},  {"tanh", "f32"},
                                           {"silu", "f32"}, {"silu", "f16"}, {"exp", "f64"}};
    for (size_t k = 0; k < LB_COUNT(cases); k++) {
        subject s = {.op = op_named(cases[k][0]), .seed = k};
        s.params = params_of(s.op, cases[k][1], "");
        check_subject(&s, check_modes);
        assert_true(s.proved > s.inputs / 8);
    }
    assert_true(lines_turned > 0);
}

static void check_all(subject *s) {
    check_scattered(s);
    check_runs(s);
    subject kept = *s;
    check_pieces(s);
    s->inputs = kept.inputs;
    s->proved = kept.proved;
}

/* LASTBIT_FORMULAS=FIRST,LAST tries other seeds. */
TEST(screens_are_right_on_random_formulas) {
    static const char *const types[][2] = {{"f32", ""},         {"f32", ""},
                                           {"f32", ""},         {"f16", ""},
                                           {"bf16", "to=f32"},  {"f32", "to=bf16"},
                                           {"f64", "to=f32"},   {"f64", ""},
                                           {"f64", ""},         {"f32", "to=f64"},
                                           {"i32", ""},         {"f16", "to=i8"},
                                           {"i64", "to=f32"},   {"f32", "to=hifloat8"},
                                           {"bf16", "to=e8m0"}, {"f32", "to=e4m3fnuz"}};
    char *end = getenv("LASTBIT_FORMULAS");
    uint64_t first = end ? strtoull(end, &end, 10) : 1,
             last = end ? strtoull(end + 1, NULL, 10) : 60;
    uint64_t inputs = 0, proved = 0, undecided = 0;
    for (uint64_t seed = first; seed <= last; seed++) {
        subject s = {.seed = seed, .may_be_undecided = true};
        lb_arena arena = {0};
        char text[1000] = "";
        int count = seed % 3 ? 1 : lb_draw_between(&s.seed, 2, 3);
        write_formula(&s.seed, lb_draw_between(&s.seed, 2, 3), count, text, sizeof text);
        SUCCEEDS(lb_op_define(&arena, text, text, count, (lb_op **)&s.op, &error));
        const char *const *type = types[lb_draw_below(&s.seed, LB_COUNT(types))];
        s.params = params_of(s.op, type[0], type[1]);
        if (end)
            print_message("%" PRIu64 " %s %s %s\n", seed, type[0], type[1], text);
        check_subject(&s, check_all);
        inputs += s.inputs;
        proved += s.proved;
        undecided += s.undecided;
        lb_arena_free(&arena);
    }
    assert_true(proved > inputs / 4 * 3 && undecided <= (last - first) / 4);
}

/* Compares (|end| - |base| - more) / |base| with `share`. */
static int compare_share(mpfr_srcptr end, double base, double more, double share) {
    MPFR_DECL_INIT(it, 2200);
    mpfr_abs(it, end, MPFR_RNDN);
    mpfr_sub_d(it, it, fabs(base), MPFR_RNDN);
    mpfr_sub_d(it, it, more, MPFR_RNDN);
    mpfr_div_d(it, it, fabs(base), MPFR_RNDN);
    return mpfr_cmp_d(it, share);
}

/* Whether the oracle's last z is as lb_strip has it. */
static bool strip_holds(lb_oracle *oracle, const lb_strip *strip, size_t i) {
    mpfr_srcptr near = lb_near_end(&oracle->z[0]), far = lb_far_end(&oracle->z[0]);
    double value = strip->value[i], size = fabs(value), doubt = strip->doubt;
    if (isnan(value) || mpfr_nan_p(near))
        return isnan(value) && mpfr_nan_p(near);
    if (!signbit(value) != !mpfr_signbit(far))
        return false;
    if (size == 0 || isinf(size))
        return mpfr_cmp_d(near, value) == 0;
    if (size > strip->most || fmod(size, strip->grain) != 0 || mpfr_zero_p(far) || mpfr_inf_p(near))
        return false;
    if (size >= LB_VAST || size <= strip->faint)
        return size >= LB_VAST ? compare_share(far, LB_VAST, 0, -0.5) > 0
                               : compare_share(near, strip->faint, 0, doubt) <= 0;
    double rest = strip->rest ? strip->rest[i] * copysign(1, value) : 0;
    return compare_share(far, value, 0, -doubt) >= 0 && compare_share(near, value, 0, doubt) <= 0 &&
           (!strip->rest ||
            (compare_share(far, value, rest, 0) >= 0 && compare_share(near, value, rest, 0) <= 0));
}

static void check_strips(subject *s) {
    lb_strips *strips = lb_strips_new(&s->params);
    for (int run = 0; run < (s->may_be_undecided ? 24 : 120); run++) {
        uint16_t x, y;
        lb_gen_fill(s->pool[0], lb_draw_below(&s->seed, s->pool[0]->count), 1, &x);
        lb_gen_fill(s->pool[1], lb_draw_below(&s->seed, s->pool[1]->count), 1, &y);
        x = run % 3 ? (uint16_t)lb_draw(&s->seed) : x;
        y = run % 4 == 1 ? (uint16_t)lb_draw(&s->seed) : run % 4 == 2 ? x ^ 0x8000 : y;
        lb_isa_set(lb_isa_available(run % LB_ISA_COUNT) ? run % LB_ISA_COUNT : LB_GENERIC);
        if (run % 2) { /* the audit comes back to a strip after others */
            lb_strip_at(strips, x, y - y % LB_STRIP);
            lb_strip_at(strips, x, (uint16_t)(lb_draw(&s->seed) * LB_STRIP));
        }
        const lb_strip *strip = lb_strip_at(strips, x, y - y % LB_STRIP);
        s->inputs++;
        s->proved += strip != NULL;
        for (size_t i = y % 16; strip && i < LB_STRIP; i += 16) {
            const lb_value in[LB_MAX_INPUTS] = {lb_real(x), lb_real(y - y % LB_STRIP + i)};
            if (lb_oracle_ask(s->oracle, in, &(lb_answer){0}, &(lb_error){""}) &&
                !(strip_holds(s->oracle, strip, i) && lb_strip_agrees(strip, i, s->oracle)))
                fail_msg("%s --type %s, input %s: the strip has %a, doubt %a, faint %a",
                         s->op->name, lb_field_print(lb_param_fields, &s->params).text,
                         lb_format_inputs(s->params.in, 2, in).text, strip->value[i], strip->doubt,
                         strip->faint);
        }
    }
    lb_strips_free(strips);
}

TEST(strips_are_right) {
    static const char *const types[] = {"f16", "bf16"};
    for (const lb_op *op = lb_ops; op < lb_ops + lb_op_count; op++) {
        subject s = {.op = op};
        if (op->inputs != 2 || !op->formula || lb_op_is_over_tensors(op))
            continue;
        for (size_t k = 0; k < LB_COUNT(types); k++)
            if (lb_glean_params(op, types[k], "", &s.params, &(lb_error){""}) &&
                lb_strips_serve(&s.params, UINT32_MAX))
                check_subject(&s, check_strips);
        if (s.proved < s.inputs / 4 * 3)
            fail_msg("%s has only %" PRIu64 " of %" PRIu64 " strips", op->name, s.proved, s.inputs);
    }
    static const char *const plain[] = {"exp(x*y)*y - x",
                                        "x*exp(-y^2) + y",
                                        "exp(x)*y/(x - y)",
                                        "sqrt(x/3 + y)",
                                        "exp(x*exp(y))",
                                        "-(x + y)*0.1 + x*y",
                                        "where(y < 0, where(x < inf, x*y, y), x*y + 1)"};
    subject s = {.may_be_undecided = true};
    for (size_t seed = 0; seed < 100; seed++) {
        lb_arena arena = {0};
        char text[1000] = "";
        s.seed = seed;
        if (seed < 4 * LB_COUNT(plain))
            lb_append(text, sizeof text, "%s", plain[seed / 4]);
        else
            write_formula(&s.seed, lb_draw_between(&s.seed, 2, 3), 2, text, sizeof text);
        SUCCEEDS(lb_op_define(&arena, text, text, 2, (lb_op **)&s.op, &error));
        s.params = params_of(s.op, types[seed % 2], "");
        s.params.sat = seed % 5 == 4;
        check_subject(&s, check_strips);
        lb_arena_free(&arena);
    }
    assert_true(s.proved > s.inputs / 4 * 3);
}

/* Parts with few bits give exact quotients and ties. */
static uint64_t random_part(const lb_type_info *type, uint64_t *seed, int form) {
    uint64_t bits = lb_draw(seed) & type->all_ones,
             usual = lb_nearest_float(type, (double)lb_draw_between(seed, -4000, 4000) / 7);
    return form == 0   ? bits
           : form == 1 ? usual
           : form == 2 ? lb_nearest_float(type, lb_draw_between(seed, -2, 2))
                       : bits & ~(lb_least_normal(type) / 2 - 1);
}

static bool part_holds(lb_oracle *oracle, const lb_complex_truth *truth, int part) {
    const lb_enclosure *z = &oracle->z[part];
    MPFR_DECL_INIT(it, 2200);
    MPFR_DECL_INIT(excess, 128);
    mpfr_set_ld(excess, truth->excess[part], MPFR_RNDN);
    bool holds =
        oracle->answer.tiny[part] == truth->tiny[part] &&
        lb_to_real(lb_part_of(oracle->params.to), truth->want.part[part]) == truth->value[part];
    for (int side = -1; side <= 1; side += 2) {
        mpfr_sub_d(it, side < 0 ? z->high : z->low, truth->value[part], MPFR_RNDN);
        mpfr_sub(it, it, excess, MPFR_RNDN);
        holds &= side * mpfr_cmp_d(it, side * truth->radius[part]) <= 0;
    }
    return holds;
}

TEST(the_screen_of_complex_quotients_is_right) {
    enum { TRIES = 30000 };
    static const char *const types[] = {"c32", "c64"};
    const lb_op *op = op_named("div");
    for (uint64_t k = 0, seed = 1; k < LB_COUNT(types); k++) {
        const lb_params params = params_of(op, types[k], "");
        lb_oracle *oracle = lb_oracle_new(lb_op_reference(op, &params), &params);
        int proved = 0;
        for (int i = 0; i < TRIES; i++) {
            lb_value in[LB_MAX_INPUTS];
            lb_complex_truth truth;
            lb_answer answer;
            lb_distance distance;
            for (int n = 0; n < 4; n++)
                in[n / 2].part[n % 2] = random_part(lb_part_of(params.to), &seed, i >> 2 * n & 3);
            if (!lb_screen_complex(oracle, in, &truth))
                continue;
            proved++;
            SUCCEEDS(lb_oracle_audit_complex(oracle, in, &error) &&
                     lb_oracle_ask(oracle, in, &answer, &error) &&
                     lb_oracle_measure(oracle, answer.want, &distance, &error));
            if (!answer.finite || answer.by_class || !lb_same_bits(answer.want, truth.want) ||
                distance.unit != truth.unit || !part_holds(oracle, &truth, 0) ||
                !part_holds(oracle, &truth, 1))
                fail_msg("%s, input %s", types[k], lb_format_inputs(params.in, 2, in).text);
        }
        assert_true(proved > TRIES / 2);
        lb_oracle_free(oracle);
    }
}

/* Beside asin's branch point, cells are halved until they hold a few dozen inputs. These 512 are
 * one in 2,048 of their root cell, so a run's sixteen audits would hardly ever fall on one. */
enum { FIRST_WRONG = 0x3f7ffc00, LAST_WRONG = 0x3f7ffdff, ROOT_CELL = 0x3f700000 };

static void series_wrong_in_one_place(const lb_reference *reference, mpfi_t *c, int terms,
                                      mpfi_srcptr x) {
    lb_ref_asin.series(reference, c, terms, x);
    if (mpfr_cmp_ld(&x->left, lb_to_real(&lb_types[LB_F32], FIRST_WRONG)) >= 0 &&
        mpfr_cmp_ld(&x->right, lb_to_real(&lb_types[LB_F32], LAST_WRONG)) <= 0)
        mpfi_mul_d(c[0], c[0], 1 + 0x1p-44);
}

static bool screen_from(lb_oracle *oracle, uint32_t first, size_t count, lb_error *error) {
    for (size_t i = 0; i < count; i++)
        lb_store_bits(room[0], sizeof first, i, first + i);
    return screen_room(oracle, count, &truths[0], error);
}

TEST(a_series_that_is_wrong_in_a_small_cell_is_caught_as_the_cell_is_built) {
    const lb_params params = {.in = {LB_F32}, .to = LB_F32};
    lb_reference wrong = lb_ref_asin;
    wrong.series = series_wrong_in_one_place;
    lb_oracle *oracle = lb_oracle_new(&wrong, &params);
    for (uint32_t first = FIRST_WRONG - LB_BLOCK; first >= ROOT_CELL; first -= LB_BLOCK)
        SUCCEEDS(screen_from(oracle, first, LB_BLOCK, &error));
    SUCCEEDS(screen_from(oracle, LAST_WRONG + 1, 0x3f7fffff - LAST_WRONG, &error));

    /* Alone or among others, and again: a cell that has failed must not be kept. */
    const size_t counts[] = {1, 1, 512};
    for (size_t i = 0; i < LB_COUNT(counts); i++) {
        lb_error why = {""};
        assert_false(screen_from(oracle, FIRST_WRONG + 101 - counts[i] / 2, counts[i], &why));
        assert_non_null(strstr(why.message, "the screen and MPFR disagree at input 0x3f7ffc"));
    }
    lb_oracle_free(oracle);

    oracle = lb_oracle_new(&lb_ref_asin, &params);
    SUCCEEDS(screen_from(oracle, FIRST_WRONG, LAST_WRONG - FIRST_WRONG + 1, &error));
    lb_oracle_free(oracle);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(screens_are_right_on_scattered_inputs),
        cmocka_unit_test(screens_are_right_on_runs_of_inputs),
        cmocka_unit_test(pieces_are_right),
        cmocka_unit_test(blocks_and_pieces_are_right_in_directed_modes),
        cmocka_unit_test(screens_are_right_on_random_formulas),
        cmocka_unit_test(strips_are_right),
        cmocka_unit_test(the_screen_of_complex_quotients_is_right),
        cmocka_unit_test(a_series_that_is_wrong_in_a_small_cell_is_caught_as_the_cell_is_built)};
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
