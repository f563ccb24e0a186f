/* A chunk of generator inputs, in calls small enough to stay in the cache. */
#include "core/array.h"
#include "engine/chunk.h"

static bool refuses_the_case(const lb_row *row) {
    return row->terms.has_status && row->terms.status == LB_INVALID;
}

/* Only a divisor of 0 or -1 can leave no quotient. */
LB_VECTORIZED static bool mark_suspects(size_t size, const void *divisors, size_t count,
                                        uint8_t *restrict suspect) {
    LB_BY_WIDTH(size, element, {
        const element *restrict b = divisors;
        uint8_t any = 0;
        for (size_t i = 0; i < count; i++)
            any |= suspect[i] = (element)(b[i] + 1) <= 1;
        return any;
    });
}

/* An integer pair with no quotient gets a call of its own, so that it does not hide the rest. In
 * the common call its divisor becomes 1, and `divisors` holds the result. */
static bool set_refused_apart(lb_runner *runner, const void *const *in, uint64_t position,
                              size_t count, void *divisors) {
    const lb_case *c = runner->c;
    const lb_type_info *type = &lb_types[c->params.type];
    uint8_t *suspect = runner->refused;
    if (runner->reference != &lb_ref_div_integer ||
        !mark_suspects(type->size, in[1], count, suspect))
        return false;
    memcpy(divisors, in[1], count * type->size);
    for (const uint8_t *at = suspect; (at = memchr(at, 1, count - (size_t)(at - suspect))); at++) {
        size_t i = (size_t)(at - suspect);
        if (!lb_has_no_quotient(type, lb_load_bits(in[0], type->size, i),
                                lb_load_bits(in[1], type->size, i)))
            continue;
        lb_store_bits(divisors, type->size, i, 1);
        const void *pair[] = {(const char *)in[0] + i * type->size,
                              (const char *)in[1] + i * type->size};
        lb_call call = lb_vector_call(c, pair, 1);
        for (size_t k = 0; k < c->row_count; k++) {
            if (!lb_row_runs(runner, k) || refuses_the_case(&c->rows[k]))
                continue;
            runner->tally[k]->inputs++;
            if (lb_kernel_has_status(&c->rows[k].kernel))
                lb_watch_call(&runner->watch[k], &call, &c->fields.placement, LB_INNER,
                              position + i);
            else
                runner->tally[k]->allowed++;
        }
    }
    return true;
}

static bool run_span(lb_runner *runner, uint64_t position, size_t count, lb_error *error) {
    const lb_case *c = runner->c;
    const void *in[LB_MAX_INPUTS] = {runner->in[0], runner->in[1]}, *outputs[LB_MAX_KERNELS] = {0};
    for (int i = 0; i < c->op->inputs; i++)
        lb_gen_fill(c->input[i].gen, position, count, runner->in[i]);
    const void *given[LB_MAX_INPUTS] = {in[0], in[1]};
    if (set_refused_apart(runner, in, position, count, runner->divisors))
        given[1] = runner->divisors;

    lb_call call = lb_vector_call(c, given, count);
    bool any = false;
    for (size_t k = 0; k < c->row_count; k++) {
        bool refuses = refuses_the_case(&c->rows[k]);
        bool ran = lb_row_runs(runner, k) && (!refuses || position == 0);
        if (ran)
            outputs[k] = lb_watch_call(&runner->watch[k], &call, &c->fields.placement,
                                       refuses ? LB_INVALID : LB_OK, position);
        any |= outputs[k] != NULL;
        if (ran && runner->tally[k]->stop == LB_CRASHED)
            lb_narrow_program(runner, k, given, count);
    }
    for (size_t done = 0; any && done < count; done += LB_BLOCK) {
        lb_block block = {.position = position + done,
                          .count = count - done < LB_BLOCK ? count - done : LB_BLOCK};
        for (int i = 0; i < c->op->inputs; i++)
            block.in[i] = (const char *)in[i] + done * lb_types[c->params.type].size;
        if (!lb_find_truth(runner, &block, error) ||
            !lb_judge_rows(runner, block, outputs, done, error))
            return false;
    }
    for (size_t k = 0; k < c->row_count && c->count <= LB_SMALL_CASE; k++)
        if (outputs[k] && lb_kernel_in_process(&c->rows[k].kernel) &&
            !lb_repeat(runner, k,
                       &(lb_block){position, count, {given[0], given[1]}, outputs[k], NULL}, error))
            return false;
    return true;
}

bool lb_run_stream(lb_runner *runner, lb_error *error) {
    size_t span = lb_span_size(runner->c);
    for (uint64_t done = 0; done < runner->count; done += span) {
        uint64_t left = runner->count - done;
        if (!run_span(runner, runner->first + done, left < span ? left : span, error))
            return false;
    }
    return true;
}
