#include "engine/run/refereed.h"

#include <math.h>
#include <stdlib.h>

#include "ref/blocks/referee.h"

enum { WINDOW = 1 << 15 }; /* elements */

/* An operand that is in memory, or else a window on its generator or its file. */
typedef struct {
    const char *data;
    const lb_gen *gen;
    const lb_array_file *file;
    char *window;
    uint64_t first, count, total;
} source;

typedef struct {
    const lb_params *params;
    source operand[LB_OPERANDS];
    bool failed;
    lb_error *error;
} sources;

static const void *fetch(void *context, int operand, uint64_t first, size_t count) {
    sources *all = context;
    source *it = &all->operand[operand];
    size_t size = lb_types[lb_type_of(all->params, operand)].size;
    if (it->data)
        return it->data + first * size;
    if (first < it->first || first + count > it->first + it->count) {
        bool goes_on = first >= it->first && first <= it->first + it->count;
        uint64_t most = goes_on ? WINDOW : count;
        it->first = first;
        it->count = it->total - first < most ? it->total - first : most;
        if (it->gen)
            lb_gen_fill(it->gen, first, it->count, it->window);
        else if (!all->failed)
            all->failed = !lb_array_read(it->file, first, it->count, it->window, all->error);
    }
    return it->window + (first - it->first) * size;
}

static bool start(lb_referee *referee, const lb_call *call, sources *from) {
    lb_shape shape[LB_MAX_INPUTS];
    for (int i = 0; i < call->op->inputs; i++)
        shape[i] = call->operand[i].shape;
    return lb_referee_start(referee, &call->params, shape, fetch, from, from->error);
}

static lb_finding finding_of(const lb_judge *judge, lb_referee *referee, uint64_t position,
                             lb_ruling ruling) {
    const lb_type_info *type = &lb_types[judge->out_type];
    int output = judge->params->output;
    uint64_t got =
        lb_load_bits(fetch(referee->context, LB_OUT + output, position, 1), type->size, 0);
    uint64_t want = ruling == LB_CALLED_RIGHT ? got : lb_referee_due(referee, output, position);
    lb_finding it = {
        .sample = {position, {lb_real(want)}, .got = lb_real(got), .want = lb_real(want)},
        .allowed = ruling == LB_CALLED_ALLOWED};
    bool are_finite = lb_is_finite(type, got) && lb_is_finite(type, want);
    it.sample.misrounded = ruling != LB_CALLED_RIGHT;
    it.sample.fails = ruling == LB_CALLED_WRONG;
    it.sample.special = it.sample.misrounded && (!are_finite || got == want);
    it.measured = !it.sample.special;
    if (!it.sample.misrounded || it.sample.special)
        return it;
    long double y = lb_to_real(type, got), z = lb_to_real(type, want);
    it.over = it.sample.fails;
    it.steps = lb_steps_between(type, got, want);
    it.distance = (lb_distance){.ulps = it.sample.error = lb_ulps_near((long double)it.steps),
                                .below = y < z,
                                .error = (long double)it.steps,
                                .abs = fabsl(y - z),
                                .rel = fabsl(y - z) / (fabsl(z) + LB_REL_FLOOR)};
    return it;
}

static void blame(lb_block_tally *it, lb_referee *referee, int output, const lb_sample *sample) {
    it->failure = *sample;
    *it->words = '\0';
    lb_referee_describe(referee, output, sample->position, it->words, sizeof it->words);
}

static void add_rulings(const lb_judge *judge, lb_referee *referee, uint64_t first, size_t count,
                        const uint8_t *rulings) {
    lb_tally *tally = judge->tally;
    const uint8_t *right = memchr(rulings, LB_CALLED_RIGHT, count);
    size_t others = 0, allowed = 0;
    bool are_all_right = right && lb_array_is_constant(rulings, 1, count);
    for (size_t i = 0; i < count && !are_all_right; i++) {
        others += rulings[i] != LB_CALLED_RIGHT;
        allowed += rulings[i] == LB_CALLED_ALLOWED;
        if (rulings[i] != LB_CALLED_WRONG)
            continue;
        lb_finding it = finding_of(judge, referee, first + i, LB_CALLED_WRONG);
        lb_judge_add(judge, &it, 0, 1);
        tally->band.used = INFINITY;
        if (!*tally->blocks.words)
            blame(&tally->blocks, referee, judge->params->output, &it.sample);
    }
    lb_judge_add(judge, &(lb_finding){.allowed = true}, 0, allowed);
    if (!right)
        return;
    lb_finding it = finding_of(judge, referee, first + (size_t)(right - rulings), LB_CALLED_RIGHT);
    lb_judge_add(judge, &it, 0, count - others);
}

static bool judge_row(lb_runner *runner, size_t row, const lb_call *call, sources *from) {
    const lb_judge *judge = &runner->judge[row];
    const lb_contract clauses = judge->budget->clauses;
    const lb_leeway leeway = {clauses & LB_FLUSH_INPUTS, clauses & LB_FLUSH_OUTPUTS,
                              clauses & LB_ANY_NONFINITE, judge->budget->arithmetic.compute.bits};
    const int output = judge->params->output;
    const lb_answers *part = &runner->answers[output];
    uint8_t rulings[LB_BLOCK];
    lb_referee referee;
    referee.refuted = 0;
    if (!start(&referee, call, from))
        return false;
    for (uint64_t at = part->first, end = at + part->count; at < end && !from->failed;
         at += LB_BLOCK) {
        size_t count = end - at < LB_BLOCK ? end - at : LB_BLOCK;
        lb_referee_rule(&referee, &leeway, judge->exact, output, at, count, rulings);
        add_rulings(judge, &referee, at, count, rulings);
        uint64_t index = runner->wanted ? runner->wanted->sample.position - at : UINT64_MAX;
        if (index >= count)
            continue;
        *runner->wanted = finding_of(judge, &referee, at + index, rulings[index]);
        blame(&judge->tally->blocks, &referee, output, &runner->wanted->sample);
        runner->wanted = NULL;
    }
    judge->tally->blocks.refuted = referee.refuted;
    /* Right results are counted together, so there is no profile over their values. */
    judge->tally->stretch_count = *judge->tally->slot = 0;
    return !from->failed;
}

static bool open_window(source *it, const lb_operand *operand) {
    it->total = (uint64_t)lb_shape_count(&operand->shape);
    return it->data || (it->window = calloc(WINDOW, lb_types[operand->type].size));
}

static bool run_row(lb_runner *runner, size_t row, const lb_call *call, lb_error *error) {
    const lb_case *c = lb_case_in_hand(runner);
    const lb_row *its = &c->rows[row];
    const int needed = lb_output_needed(c->op, its->output);
    sources from = {&call->params, .error = error};
    for (int i = 0; i < c->op->inputs; i++)
        from.operand[i] = (source){call->operand[i].data, .gen = c->input[i].gen};
    from.operand[LB_OUT + its->output] = (source){runner->results[row], .file = its->kernel.file};
    if (needed)
        from.operand[LB_OUT + needed] =
            (source){runner->whole ? runner->watch[row].out[needed].results : NULL,
                     .file = its->kernel.needed};
    bool ok = true;
    LB_EACH_OPERAND (i, c->op)
        ok = ok && (open_window(&from.operand[i], &call->operand[i]) || lb_out_of_memory(error));
    ok = ok && judge_row(runner, row, call, &from);
    LB_EACH_OPERAND (i, c->op)
        free(from.operand[i].window);
    return ok;
}

bool lb_run_refereed(lb_runner *runner, lb_error *error) {
    const lb_call call = runner->whole ? *runner->whole : lb_case_call(runner->c);
    for (size_t k = 0; k < runner->c->row_count; k++)
        if (lb_row_runs(runner, k) && (!runner->whole || runner->results[k]) &&
            !run_row(runner, k, &call, error))
            return false;
    return true;
}

bool lb_find_due(lb_call *call, int output, uint64_t first, size_t count, lb_truth *truth,
                 lb_error *error) {
    sources from = {&call->params, .error = error};
    lb_referee referee;
    for (int i = 0; i < call->op->inputs; i++)
        from.operand[i].data = call->operand[i].data;
    if (!start(&referee, call, &from))
        return false;
    lb_operand *scales = &call->operand[LB_OUT + LB_SCALE];
    if (lb_quantizes(call->params.scheme) && !scales->data) {
        size_t total = (size_t)lb_shape_count(&scales->shape), size = lb_types[scales->type].size;
        if (!(scales->data = malloc(total * size)))
            return lb_out_of_memory(error);
        for (size_t i = 0; i < total; i++)
            lb_store_bits(scales->data, size, i, lb_referee_due(&referee, LB_SCALE, i));
    }
    from.operand[LB_OUT + LB_SCALE].data = scales->data;
    for (size_t i = 0; i < count; i++)
        lb_store_bits(truth->want, lb_types[call->operand[LB_OUT + output].type].size, i,
                      lb_referee_due(&referee, output, first + i));
    memset(truth->mark, LB_PLAIN, count);
    return true;
}
