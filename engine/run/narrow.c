#include "engine/run/narrow.h"

#include "engine/plan/expect.h"

void lb_blame(lb_tally *tally, const lb_case *c, const lb_value *in) {
    lb_event *stop = &tally->stopped;
    if (in)
        lb_append(stop->text, sizeof stop->text, "; guilty input %s",
                  lb_format_case_inputs(c, in).text);
    else
        lb_append(stop->text, sizeof stop->text,
                  "; alone in a call, it fails whatever its input, even on everyday values");
}

/* Returns whether the row was stopped for the kernel's death, as a program's is that fails. */
static bool dies_on(lb_runner *runner, size_t row, const void *const *in, size_t first,
                    size_t count, uint64_t position) {
    const void *part[LB_MAX_INPUTS];
    lb_inputs_from(runner->c, in, first, part);
    lb_call call = lb_vector_call(runner->c, part, count);
    runner->tally[row]->stop = LB_RUNNING;
    runner->tally[row]->stopped.text[0] = '\0';
    lb_watch_call(&runner->watch[row], &call, &(lb_placement){0}, LB_OK, position);
    return lb_has_died(runner->tally[row]);
}

/* The first is 0.75 and the second 2; in an integer type, 1 and 2. */
static bool dies_on_everyday_value(lb_runner *runner, size_t row, bool second) {
    lb_value stored[LB_MAX_INPUTS];
    const void *in[LB_MAX_INPUTS];
    for (int i = 0; i < runner->c->op->inputs; i++) {
        lb_type type = runner->c->params.in[i];
        const lb_type_info *part = lb_part_of(type);
        lb_store(type, &stored[i], 0,
                 lb_real(part->kind == LB_INTEGER ? 1U + second
                                                  : lb_nearest_float(part, second ? 2 : 0.75)));
        in[i] = &stored[i];
    }
    return dies_on(runner, row, in, 0, 1, 0);
}

/* Elements that must be refused were not part of the call that died, so they are passed over. */
static void call_singly(lb_runner *runner, size_t row, const lb_block *block) {
    const lb_case *c = runner->c;
    const lb_refusal *refusal = c->one_call ? NULL : lb_op_refusal(c->op, &c->params);
    bool any = refusal && refusal->mark(&c->params, block->in, block->count, runner->refused);
    for (size_t i = 0; i < block->count; i++)
        if (!any || !runner->refused[i])
            dies_on(runner, row, block->in, i, 1, block->position + i);
}

void lb_probe(lb_runner *runner, size_t row, lb_probe_order order) {
    const lb_case *c = runner->c;
    lb_tally_clear(runner->tally[row]);
    runner->called = 0;
    if (order.step > 1 || (order.step && lb_is_searched(c, order.first))) {
        dies_on_everyday_value(runner, row, order.step > 2);
        return;
    }
    lb_call whole = {0};
    lb_error ignored; /* a probe that cannot run finds nothing */
    bool ready = !c->one_call || lb_call_generate(c, &whole, &ignored);
    uint64_t end = order.first + order.count < c->count ? order.first + order.count : c->count;
    for (uint64_t first = order.step ? end - 1 : order.first; ready && first < end;
         first += LB_BLOCK) {
        lb_block block = lb_runner_block(runner, first, end);
        if (c->one_call)
            lb_call_gather(c, &whole, first, block.count, runner->in);
        else
            lb_runner_generate(runner, first, block.count);
        call_singly(runner, row, &block);
    }
    lb_call_free(&whole);
}

/* A program is too slow to start for each input, but its worker outlives it: so halve. Its controls
 * come first, to spare that where they all fail. */
void lb_narrow_program(lb_runner *runner, size_t row, const void *const *in, size_t count) {
    const lb_case *c = runner->c;
    lb_tally *tally = runner->tally[row];
    lb_event failure = tally->stopped;
    lb_stop stop = tally->stop;
    size_t first = 0;
    bool dies = true, always = dies_on_everyday_value(runner, row, false) &&
                               dies_on_everyday_value(runner, row, true) &&
                               dies_on(runner, row, in, 0, 1, 0) &&
                               dies_on(runner, row, in, count - 1, 1, 0);
    for (bool last = always || count == 1; !last;) {
        last = count == 1;
        size_t half = last ? 1 : count / 2;
        dies = dies_on(runner, row, in, first, half, 0);
        first += dies || last ? 0 : half;
        count = dies || last ? half : count - half;
    }
    tally->stop = stop;
    tally->stopped = failure;
    lb_value guilty[LB_MAX_INPUTS];
    lb_load_inputs(c, in, first, guilty);
    bool stands_in = lb_op_refusal(c->op, &c->params) && runner->refused[first];
    if (always || (dies && !stands_in))
        lb_blame(tally, c, always ? NULL : guilty);
}
