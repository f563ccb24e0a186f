#include "engine/judge/witness.h"

#include <stdlib.h>

#include "engine/judge/narrower.h"
#include "engine/ops/rows.h"
#include "engine/plan/calls.h"
#include "io/arrays/npz_writer.h"
#include "ref/tensors/shapes.h"

_Static_assert((int)LB_MAX_SIZINGS <= (int)LB_MOST_GROUPS, "each default group has a bit");

struct lb_witness {
    const lb_case *c;
    const lb_terms *terms;
    const lb_tally *tally;
    uint8_t failing[LB_BLOCK];
    lb_evidence *found;
    uint64_t kept; /* the earliest call that its chunks have kept; no later one is of use */
    bool has_models;
    lb_narrower narrower;
};

lb_witness *lb_witness_new(const lb_case *c, const lb_terms *terms, lb_judge *judge,
                           lb_tensors *tensors) {
    lb_witness *it = malloc(sizeof *it);
    if (!it)
        return NULL;
    *it = (lb_witness){c, terms, judge->tally, .kept = UINT64_MAX, .narrower.tensors = tensors};
    judge->failing = it->failing;
    return it;
}

void lb_witness_free(lb_witness *witness) {
    if (!witness)
        return;
    lb_narrower_end(&witness->narrower);
    free(witness->found);
    free(witness);
}

void lb_witness_start_chunk(lb_witness *witness) {
    free(witness->found);
    witness->found = NULL;
}

const lb_evidence *lb_witness_evidence(const lb_witness *witness) {
    return witness ? witness->found : NULL;
}

static lb_turn turn_of(const lb_case *c) {
    return c->one_of_many ? c->one_of_many->turn : (lb_turn){0};
}

static bool open_evidence(lb_witness *it, lb_error *error) {
    const lb_params *params = &it->c->params;
    if (it->found)
        return true;
    if (!(it->found = calloc(1, sizeof *it->found)))
        return lb_out_of_memory(error);
    lb_map_start(it->found->map, turn_of(it->c).start[params->output], it->c->shape,
                 lb_own_axes(params->signature, LB_OUT + params->output, (char[2]){0}));
    return true;
}

bool lb_witness_block(lb_witness *witness, const lb_block *block, const lb_weighed *room,
                      lb_error *error) {
    const lb_case *c = witness->c;
    if (witness->tally->count.failed == room->failed)
        return true;
    if (!open_evidence(witness, error))
        return false;
    uint64_t index[LB_BLOCK];
    uint8_t fails[LB_BLOCK];
    bool is_in_order = lb_works_along_last(&c->params, c->shape->rank);
    if (!is_in_order)
        lb_indices_at(&c->params, c->shape, block->position, block->count, index);
    for (size_t i = 0; i < block->count; i++)
        if ((fails[i] = witness->failing[(block->position + i) % LB_BLOCK]))
            lb_map_add(witness->found->map,
                       (uint32_t)(is_in_order ? block->position + i : index[i]));
    memset(witness->failing, 0, sizeof witness->failing);
    if (!witness->has_models)
        lb_list_models(witness->terms, &c->params, &witness->narrower.models);
    witness->has_models = true;
    return lb_try_narrower(&witness->narrower, block, room->truth, fails, error);
}

/* The results are `got`, with as many underscores as keep that apart from the inputs' names. */
static bool keep_call(lb_witness *it, const lb_call *call, const void *results, lb_error *error) {
    static const char *const unnamed[LB_MAX_INPUTS] = {"x", "y", "z"};
    lb_named_array arrays[LB_MAX_INPUTS + 1];
    char got[sizeof "got" + LB_MAX_INPUTS] = "got";
    int inputs = call->op->inputs, count = inputs + (results != NULL);
    size_t bytes = 0;
    for (int i = 0; i < count; i++) {
        const lb_operand *operand = &call->operand[i < inputs ? i : LB_OUT + it->c->params.output];
        const char *name = i == inputs ? got : call->op->operand[i].name;
        arrays[i] = (lb_named_array){name ? name : unnamed[i], operand->type, &operand->shape,
                                     i < inputs ? operand->data : results};
        bytes += lb_operand_bytes(operand);
    }
    for (int i = 0; i < LB_MAX_INPUTS * LB_MAX_INPUTS; i++) {
        const char *name = call->op->operand[i % LB_MAX_INPUTS].name;
        lb_append(got, sizeof got, "%s", name && strcmp(got, name) == 0 ? "_" : "");
    }
    it->found->has_call = true;
    it->found->call = it->kept = it->found->map->call;
    if (bytes > (size_t)LB_MOST_KEPT_MIB << 20)
        return true;
    char *file = lb_make_npz(arrays, (size_t)count, &bytes, error);
    lb_evidence *longer = file ? realloc(it->found, sizeof *longer + bytes) : NULL;
    if (longer) {
        memcpy(longer->file, file, longer->file_bytes = bytes);
        it->found = longer;
    }
    bool ok = longer || (file && lb_out_of_memory(error));
    free(file);
    return ok;
}

bool lb_witness_end_chunk(lb_witness *witness, const lb_call *call, const void *results,
                          bool may_be_clearest, lb_error *error) {
    if (!witness->found && !*witness->tally->broken.text)
        return true;
    if (!open_evidence(witness, error))
        return false;
    lb_evidence *it = witness->found;
    lb_turn turn = turn_of(witness->c);
    it->models = witness->narrower.found;
    if (it->map->failed && turn.group < LB_MOST_GROUPS) {
        it->groups[turn.group / 8] |= (uint8_t)(1 << turn.group % 8);
        it->families |= 1U << turn.family;
    }
    if (it->map->failed && may_be_clearest && lb_pattern_of(it->map).clarity)
        it->map[LB_CLEAREST] = it->map[LB_SMALLEST];
    return it->map->call >= witness->kept || keep_call(witness, call, results, error);
}
