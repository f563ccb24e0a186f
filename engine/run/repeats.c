#include "engine/run/repeats.h"

#include "engine/run/blame.h"
#include "engine/run/ordinary.h"
#include "engine/run/passes.h"
#include "engine/run/plain.h"
#include "engine/run/rare.h"
#include "engine/run/shapes.h"

enum { REMEMBERED = 2048, ENOUGH_FAILURES = 256, PATIENCE = 4 };

/* Inputs, and what a plain call gives them. A repeat goes round them from some start. */
typedef struct {
    lb_some_inputs inputs;
    lb_value plain[LB_MOST_VALUES];
    long double usual_error; /* as lb_usual_error has it; negative until it is needed */
    struct remembered {
        size_t slot; /* from 1 */
        lb_value got;
        lb_finding finding, plainly;
    } judged[REMEMBERED];            /* a long call has each result thousands of times */
    bool is_suspect[LB_MOST_VALUES]; /* it fails in a plain call, and has passed in another */
    bool has_suspect;
    bool is_in_case; /* a broadcast makes pairs that the case may not have */
} sheet;

typedef struct {
    lb_runner *runner;
    size_t row;
    const lb_case *c; /* the row's */
    lb_some_inputs candidates;
    lb_rare_inputs rare;
    bool knows_rare;
    sheet ordinary, crossed;
    lb_value given[LB_MAX_INPUTS][2 * LB_MOST_VALUES];
    double seconds_each; /* of an element of a plain call */
    unsigned number;
    lb_repeat repeat;
    lb_error *error;
} survey;

static lb_block block_of(const sheet *it) {
    lb_block block = {.count = it->inputs.count, .got = it->plain};
    LB_POINT_AT(block.in, it->inputs.in);
    return block;
}

static void start_sheet(sheet *it, size_t count, bool is_in_case) {
    for (size_t i = 0; it->usual_error >= 0 && i < REMEMBERED; i++)
        it->judged[i].slot = 0;
    it->inputs.count = count;
    it->usual_error = -1;
    it->has_suspect = false;
    memset(it->is_suspect, 0, sizeof it->is_suspect);
    it->is_in_case = is_in_case;
}

/* Null on an error. */
static const struct remembered *judge(survey *s, sheet *it, size_t slot, lb_value got) {
    const lb_judge *judge = &s->runner->judge[s->row];
    lb_block block = block_of(it);
    struct remembered *known =
        &it->judged[(slot * 8 + (got.part[0] + 3 * got.part[1]) % 8) % REMEMBERED];
    if (it->usual_error < 0 && !lb_usual_error(judge, &block, &it->usual_error, s->error))
        return NULL;
    if (known->slot == slot + 1 && lb_same_bits(known->got, got))
        return known;
    known->slot = slot + 1;
    known->got = got;
    return lb_assess_result(judge, &block, slot, got, &known->finding, s->error) &&
                   lb_judge_assess(judge, &block, slot, &known->plainly, s->error)
               ? known
               : NULL;
}

/* The elements of a call that fail. */
typedef struct {
    size_t count, first, last;
    lb_misfit shown;
} failures;

static void offer(survey *s, failures *it, size_t length) {
    lb_misfit *shown = &it->shown;
    bool is_tail = it->first > 0 && it->first + it->count == length;
    shown->sample.repeat = s->number;
    shown->clarity = s->repeat.words[0] || length > LB_LONGEST_TAIL ? 1
                     : is_tail                                      ? 2 + (unsigned)it->count
                                                                    : 2;
    lb_append(shown->call, sizeof shown->call, "%s",
              s->repeat.words[0]
                  ? s->repeat.words
                  : lb_describe_elements(it->count, it->first, it->last, length).text);
    lb_offer_misfit(&s->runner->tally[s->row]->repeats.misfit, shown);
}

/* A result that is not the plain call's, or is and may be wrong. */
static bool weigh(survey *s, sheet *it, size_t slot, size_t element, lb_value got,
                  failures *failed) {
    lb_repeat_tally *tally = &s->runner->tally[s->row]->repeats;
    if (failed->count < ENOUGH_FAILURES) {
        const struct remembered *known = judge(s, it, slot, got);
        if (!known)
            return false;
        const lb_finding *now = &known->finding;
        bool stark = lb_is_stark(&s->c->rows[s->row].terms, now, &known->plainly, it->usual_error);
        if (!now->sample.fails) {
            it->has_suspect |= it->is_suspect[slot] |= known->plainly.sample.fails;
            tally->others++;
            if (now->measured && !now->allowed && now->sample.error > tally->worst_other)
                tally->worst_other = now->sample.error;
            return true;
        }
        if (!it->is_in_case && known->plainly.sample.fails && !stark)
            return true;
        if (!failed->count || stark > failed->shown.is_stark) {
            failed->shown = (lb_misfit){.sample = now->sample, .is_stark = stark};
            failed->shown.sample.position = element;
        }
    }
    failed->first = failed->count++ ? failed->first : element;
    failed->last = element;
    return true;
}

static bool compare(survey *s, sheet *it, const char *out, size_t length) {
    lb_type type = s->c->params.to;
    size_t size = lb_types[type].size, period = it->inputs.count;
    failures failed = {0};
    for (size_t done = 0, slot = s->repeat.first % period, now; done < length;
         done += now, slot = 0) {
        now = length - done < period - slot ? length - done : period - slot;
        if (!it->has_suspect &&
            memcmp(out + done * size, (const char *)it->plain + slot * size, now * size) == 0)
            continue;
        for (size_t i = 0; i < now; i++) {
            lb_value got = lb_load(type, out, done + i);
            if ((it->is_suspect[slot + i] ||
                 !lb_is_same_result(type, got, lb_load(type, it->plain, slot + i))) &&
                !weigh(s, it, slot + i, done + i, got, &failed))
                return false;
        }
    }
    if (failed.count)
        offer(s, &failed, length);
    return true;
}

static void note_decline(survey *s, const char *family) {
    const lb_watch *watch = &s->runner->watch[s->row];
    lb_repeat_tally *tally = &watch->tally->repeats;
    if (!*watch->declined || strstr(tally->declined, family))
        return;
    lb_append(tally->declined, sizeof tally->declined, "%s%s", *tally->declined ? ", " : "",
              family);
    if (!*tally->reason)
        lb_append(tally->reason, sizeof tally->reason, "%s", watch->declined);
}

static const void *call_plainly(survey *s, const lb_some_inputs *inputs) {
    lb_runner *runner = s->runner;
    const void *in[LB_MAX_INPUTS];
    LB_POINT_AT(in, inputs->in);
    const void *results =
        lb_call_plainly(s->c, &runner->watch[s->row], in, inputs->count, runner->first, true);
    if (!results)
        note_decline(s, "the call that starts the repeats");
    return results;
}

/* Few enough for one plain call, and an odd number. */
static bool choose_ordinary(survey *s) {
    const lb_case *c = s->c;
    const lb_watch *watch = &s->runner->watch[s->row];
    size_t chosen[LB_MOST_VALUES], length = lb_plain_length(c, watch->kernel),
                                   half = (length + 1) / 2;
    size_t count = half > LB_MOST_VALUES ? LB_MOST_VALUES : (half - 1) | 1;
    lb_some_inputs candidates = s->candidates;
    candidates.count = candidates.count < half ? candidates.count : half;
    const void *results = call_plainly(s, &candidates);
    if (!results)
        return false;
    s->seconds_each = watch->seconds / (double)length;
    lb_choose_ordinary(c, &candidates, results, count, chosen);
    start_sheet(&s->ordinary, count, true);
    for (size_t k = 0; k < count; k++) {
        for (int i = 0; i < c->op->inputs; i++)
            lb_store(c->params.in[i], s->ordinary.inputs.in[i], k,
                     lb_input_among(c, &candidates, i, chosen[k]));
        lb_store(c->params.to, s->ordinary.plain, k, lb_load(c->params.to, results, chosen[k]));
    }
    return true;
}

/* Where all inputs are rare, the others go round their values, so that pairs of them meet. */
static bool make_rare(survey *s, size_t length) {
    const lb_case *c = s->c;
    if (!s->knows_rare)
        lb_find_rare_inputs(s->runner->c, &s->rare);
    s->knows_rare = true;
    bool all = s->repeat.turn == c->op->inputs;
    int first = all ? 0 : s->repeat.turn;
    for (int i = first; i < (all ? c->op->inputs : first + 1); i++)
        for (size_t k = 0; k < length; k++) {
            size_t which = i == first ? (size_t)s->repeat.rare : (length - 1 - k) % LB_RARE_VALUES;
            if (s->rare.has[i][which])
                lb_store(c->params.in[i], s->crossed.inputs.in[i], k, s->rare.value[i][which]);
        }
    return s->rare.has[first][s->repeat.rare];
}

/* The inputs of each element of a broadcast or a twist. False if they get no plain results. */
static bool cross(survey *s, size_t length) {
    const lb_case *c = s->c;
    const lb_refusal *refusal = lb_op_refusal(c->op, &c->params);
    const lb_some_inputs *from = &s->ordinary.inputs;
    start_sheet(&s->crossed, length, false);
    for (int i = 0; i < c->op->inputs; i++)
        for (size_t k = 0; k < length; k++)
            lb_store(c->params.in[i], s->crossed.inputs.in[i], k,
                     lb_twisted_input(c, from, i, lb_repeat_source(&s->repeat, i, k) % from->count,
                                      s->repeat.twist));
    if (s->repeat.twist == LB_TO_RARE && !make_rare(s, length))
        return false;
    if (refusal &&
        refusal->mark(&c->params, block_of(&s->crossed).in, length, (uint8_t[LB_MOST_VALUES]){0}))
        return false;
    const void *results = call_plainly(s, &s->crossed.inputs);
    if (results)
        memcpy(s->crossed.plain, results, length * lb_types[c->params.to].size);
    return results;
}

/* An input with a layout has the result's shape, and the kernel's library takes it apart. */
static void describe_call(survey *s, const sheet *it, lb_call *call) {
    const lb_case *c = s->c;
    const lb_repeat *repeat = &s->repeat;
    call->repeat = &repeat->kind;
    for (int i = 0; i < c->op->outputs; i++)
        call->operand[LB_OUT + i].shape = repeat->result;
    for (int i = 0; i < c->op->inputs; i++) {
        lb_operand *operand = &call->operand[i];
        bool shrunk = repeat->varies[i] && !repeat->kind.layout;
        const lb_some_inputs *from = shrunk ? &s->ordinary.inputs : &it->inputs;
        size_t size = lb_types[operand->type].size;
        operand->shape = shrunk ? *repeat->varies[i] : repeat->result;
        operand->data = s->given[i];
        operand->period = 2 * from->count;
        lb_tile(operand->data, operand->period * size, from->in[i], from->count * size,
                repeat->first % from->count * size);
    }
}

static bool show_wanted(survey *s, const sheet *it, const void *out) {
    lb_runner *runner = s->runner;
    lb_block block = block_of(it);
    size_t element = runner->wanted->sample.position;
    if (!lb_assess_result(&runner->judge[s->row], &block, (s->repeat.first + element) % block.count,
                          lb_load(s->c->params.to, out, element), runner->wanted, s->error))
        return false;
    runner->wanted->sample.position = element;
    runner->wanted = NULL;
    return true;
}

static bool make_repeat(survey *s) {
    lb_runner *runner = s->runner;
    const lb_case *c = s->c;
    const lb_repeat *repeat = &s->repeat;
    lb_watch *watch = &runner->watch[s->row];
    size_t length = (size_t)lb_shape_count(&repeat->result);
    bool crosses = repeat->twist;
    for (int i = 0; i < c->op->inputs; i++)
        crosses |= repeat->varies[i] != NULL;
    sheet *it = crosses ? &s->crossed : &s->ordinary;
    lb_call call = lb_vector_call(c, block_of(it).in, length);
    if (crosses && !cross(s, length))
        return true;
    describe_call(s, it, &call);
    lb_placement placement = lb_fields_of(c)->placement;
    placement.in_place &= !repeat->varies[0];
    s->repeat.kind.number = s->number;
    s->repeat.kind.words = repeat->words;
    s->repeat.kind.grace = PATIENCE * s->seconds_each * (double)length;
    const void *out = lb_watch_call(watch, &call, &placement, LB_OK, runner->first);
    if (!out)
        note_decline(s, repeat->family);
    return !out || (runner->wanted ? show_wanted(s, it, out) : compare(s, it, out, length));
}

static bool run_row(survey *s) {
    lb_runner *runner = s->runner;
    const lb_kernel *kernel = runner->watch[s->row].kernel;
    unsigned only = runner->wanted ? runner->wanted->sample.repeat : 0;
    if (!choose_ordinary(s))
        return true;
    for (s->number = only ? only : 1;
         lb_row_runs(runner, s->row) && lb_find_repeat(runner->c, kernel, s->number, &s->repeat);
         s->number++) {
        if (s->repeat.is_made && !make_repeat(s))
            return false;
        if (only)
            break;
    }
    return true;
}

bool lb_run_repeats(lb_runner *runner, lb_error *error) {
    static survey s; /* for its size */
    const lb_case *c = runner->c;
    s.runner = runner;
    s.error = error;
    s.knows_rare = false;
    bool ok = lb_find_candidates(c, &s.candidates, error);
    for (s.row = 0; ok && s.candidates.count && s.row < c->row_count; s.row++) {
        s.c = lb_case_of_row(runner, s.row);
        if (lb_row_runs(runner, s.row) && lb_row_repeats(&c->rows[s.row]))
            ok = run_row(&s);
        lb_watch_rest(&runner->watch[s.row]);
    }
    return ok;
}
