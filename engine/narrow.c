/* Finds the input that kills a kernel. */
#include "engine/chunk.h"
#include "engine/expect.h"
#include "ref/broadcast.h"

/* 0.75 and then -3; in an integer type, 1 and then 100. */
static lb_value control_value(lb_type type, int control) {
    const lb_type_info *part = lb_part_of(type);
    return lb_real(part->kind == LB_INTEGER ? (control ? 100 : 1)
                                            : lb_nearest_float(part, control ? -3 : 0.75));
}

void lb_blame(lb_tally *tally, const lb_case *c, const lb_value *in) {
    lb_event *stop = &tally->stopped;
    lb_type type = c->params.type;
    if (in)
        lb_append(stop->text, sizeof stop->text, "; guilty input %s",
                  lb_format_inputs(type, c->op->inputs, in).text);
    else
        lb_append(stop->text, sizeof stop->text, "; it fails whatever its input, even on %s or %s",
                  lb_format_decimal(type, control_value(type, 0)).text,
                  lb_format_decimal(type, control_value(type, 1)).text);
}

/* Returns whether the kernel was stopped for a crash, as a program is that fails. */
static bool crashes_on(lb_runner *runner, size_t row, const void *const *in, size_t count,
                       uint64_t position) {
    lb_call call = lb_vector_call(runner->c, in, count);
    runner->tally[row]->stop = LB_RUNNING;
    runner->tally[row]->stopped.text[0] = '\0';
    lb_watch_call(&runner->watch[row], &call, &(lb_placement){0}, LB_OK, position);
    return runner->tally[row]->stop == LB_CRASHED;
}

static bool crashes_on_control(lb_runner *runner, size_t row, int control) {
    lb_type type = runner->c->params.type;
    lb_value stored;
    lb_store(type, &stored, 0, control_value(type, control));
    return crashes_on(runner, row, (const void *[]){&stored, &stored}, 1, LB_CONTROL_POSITION);
}

/* Pairs that must be refused were not part of the call that died, so they are passed over. */
static void call_singly(lb_runner *runner, size_t row, const lb_block *block) {
    const lb_case *c = runner->c;
    const lb_type_info *type = &lb_types[c->params.type];
    for (size_t i = 0; i < block->count; i++) {
        const void *in[] = {(const char *)block->in[0] + i * type->size,
                            (const char *)block->in[1] + i * type->size};
        if (runner->reference == &lb_ref_div_integer && !c->one_call &&
            lb_has_no_quotient(type, lb_load_bits(in[0], type->size, 0),
                               lb_load_bits(in[1], type->size, 0)))
            continue;
        crashes_on(runner, row, in, 1, block->position + i);
    }
}

void lb_probe(lb_runner *runner, size_t row, lb_probe_order order) {
    const lb_case *c = runner->c;
    lb_call whole = {0};
    lb_error ignored; /* a probe that cannot run finds nothing */
    bool ready = !c->one_call || lb_call_generate(c, &whole, &ignored);
    uint64_t first = order.first;
    uint64_t end = first + order.count < c->count ? first + order.count : c->count;
    lb_tally_clear(runner->tally[row]);
    crashes_on_control(runner, row, order.control);
    for (; ready && first < end; first += LB_BLOCK) {
        lb_block block = {.position = first,
                          .count = end - first < LB_BLOCK ? end - first : LB_BLOCK,
                          .in = {runner->in[0], runner->in[1]}};
        for (int i = 0; i < c->op->inputs; i++) {
            if (c->one_call)
                lb_broadcast_gather(c->params.type, whole.operand[i].data, &whole.operand[i].shape,
                                    c->shape, first, block.count, runner->in[i]);
            else
                lb_gen_fill(c->input[i].gen, first, block.count, runner->in[i]);
        }
        call_singly(runner, row, &block);
    }
    lb_call_free(&whole);
}

/* A program is too slow to start for each input, but its worker outlives it: so halve. */
void lb_narrow_program(lb_runner *runner, size_t row, const void *const *in, size_t count) {
    const lb_case *c = runner->c;
    lb_tally *tally = runner->tally[row];
    lb_event first_failure = tally->stopped;
    size_t first = 0, size = lb_types[c->params.type].size;
    bool always = true, fails = true;
    for (int control = 0; always && control < LB_CONTROLS; control++)
        always = crashes_on_control(runner, row, control);
    for (bool last = always || count == 1; !last;) {
        last = count == 1;
        size_t half = last ? 1 : count / 2;
        fails = crashes_on(runner, row,
                           (const void *[]){(const char *)in[0] + first * size,
                                            (const char *)in[1] + first * size},
                           half, first_failure.position);
        first += fails || last ? 0 : half;
        count = fails || last ? half : count - half;
    }
    tally->stop = LB_CRASHED;
    tally->stopped = first_failure;
    lb_value guilty[LB_MAX_INPUTS];
    for (int i = 0; i < c->op->inputs; i++)
        guilty[i] = lb_load(c->params.type, in[i], first);
    bool stands_in = in[1] == runner->divisors && runner->refused[first];
    if (always || (fails && !stands_in))
        lb_blame(tally, c, always ? NULL : guilty);
}
