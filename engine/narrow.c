/* Finds the input that kills a kernel. */
#include "engine/chunk.h"
#include "engine/expect.h"
#include "ref/broadcast.h"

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
        lb_call call = lb_vector_call(c, in, 1);
        lb_watch_call(&runner->watch[row], &call, &(lb_placement){0}, LB_OK, block->position + i);
    }
}

void lb_probe(lb_runner *runner, size_t row, uint64_t first, uint64_t count) {
    const lb_case *c = runner->c;
    lb_call whole = {0};
    lb_error ignored; /* a probe that cannot run finds nothing */
    bool ready = !c->one_call || lb_call_generate(c, &whole, &ignored);
    uint64_t end = first + count < c->count ? first + count : c->count;
    lb_tally_clear(runner->tally[row]);
    for (; ready && first < end; first += LB_BLOCK) {
        lb_block block = {.position = first,
                          .count = end - first < LB_BLOCK ? end - first : LB_BLOCK,
                          .in = {runner->in[0], runner->in[1]}};
        for (int i = 0; i < c->op->inputs; i++) {
            if (c->one_call)
                lb_broadcast_gather(c->params.type, whole.operand[i].data, &whole.operand[i].shape,
                                    &c->shape, first, block.count, runner->in[i]);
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
    bool fails = true;
    for (bool last = count == 1; !last;) {
        last = count == 1;
        size_t half = last ? 1 : count / 2;
        lb_call call = lb_vector_call(c,
                                      (const void *[]){(const char *)in[0] + first * size,
                                                       (const char *)in[1] + first * size},
                                      half);
        tally->stop = LB_RUNNING;
        tally->stopped.text[0] = '\0';
        lb_watch_call(&runner->watch[row], &call, &(lb_placement){0}, LB_OK,
                      first_failure.position);
        fails = tally->stop == LB_CRASHED;
        first += fails || last ? 0 : half;
        count = fails || last ? half : count - half;
    }
    tally->stop = LB_CRASHED;
    tally->stopped = first_failure;
    lb_value guilty[LB_MAX_INPUTS];
    for (int i = 0; i < c->op->inputs; i++)
        guilty[i] = lb_load(c->params.type, in[i], first);
    if (fails && !(in[1] == runner->divisors && runner->refused[first])) /* not a stand-in pair */
        lb_tally_blame(tally, lb_format_inputs(c->params.type, c->op->inputs, guilty).text);
}
