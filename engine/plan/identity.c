#include "engine/plan/identity.h"

#include <inttypes.h>

#include "core/random.h"
#include "io/shell.h"

static uint64_t hash_all(uint64_t hash, const uint64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = lb_hash(hash, values[i]);
    return hash;
}

#define HASH(hash, ...)                                                                            \
    hash_all(hash, (uint64_t[]){__VA_ARGS__}, sizeof(uint64_t[]){__VA_ARGS__} / sizeof(uint64_t))

static uint64_t hash_fields(uint64_t hash, const lb_field *fields, const void *owner) {
    for (const lb_field *field = fields; field->name; field++)
        hash = lb_hash_text(hash, lb_field_print(field, owner).text);
    return hash;
}

static uint64_t hash_case(const lb_case *c) {
    const lb_call_fields *call = lb_fields_of(c);
    uint64_t hash = lb_hash_text(c->inputs_id, c->op->name);
    hash = lb_hash_text(hash, c->foreign_op ? c->foreign_op : "");
    hash = lb_hash_text(hash, c->foreign_op ? c->foreign_type : "");
    hash = lb_hash_text(hash, call->out_shape ? lb_format_shape(call->out_shape).text : "");
    hash = lb_hash_text(hash, c->op->attributes ? c->params.formula : "");
    hash = hash_fields(hash, lb_param_fields, &c->params);
    hash = HASH(hash, c->one_call, lb_span_size(c), c->row_count, c->call != NULL, call->has_count,
                call->count, call->placement.in_place, call->placement.overlap);
    for (int i = 0; i < LB_OPERANDS; i++)
        hash = HASH(hash, call->has_type[i], call->type[i], call->placement.misalign[i],
                    call->placement.null[i]);
    return hash;
}

static uint64_t hash_row(uint64_t hash, const lb_row *row) {
    hash = lb_hash_text(lb_hash_text(hash, row->kernel.label), row->skip ? row->skip : "");
    return hash_fields(lb_hash(hash, (uint64_t)row->output), lb_term_fields, &row->terms);
}

/* Most rows have the kernel of the last, and then share its texts. */
static const char *keep(lb_arena *arena, const char *text, const char **last) {
    return *last = *last && strcmp(*last, text) == 0 ? *last : lb_arena_print(arena, "%s", text);
}

/* A result of a call that is special in any way may depend on more than its input. */
static bool find_replay(lb_arena *arena, const lb_case *c, lb_row *row, const char **last,
                        lb_error *error) {
    const char *flags[LB_REPLAY_WORDS];
    size_t count = 0;
    if (!lb_op_is_elementwise(c->op) || c->op->attributes || c->call || c->params.has_layouts ||
        !row->kernel.kind->replay || !row->kernel.kind->replay(&row->kernel, flags))
        return true;
    while (flags[count])
        count++;
    lb_arena scratch = {0};
    const char *words = lb_shell_words(&scratch, flags, count);
    row->replay = words ? keep(arena, words, last) : NULL;
    lb_arena_free(&scratch);
    return row->replay || lb_out_of_memory(error);
}

bool lb_program_id(uint64_t *id, lb_error *error) {
    static uint64_t known; /* a merge asks for each shard */
    if (!known && !lb_file_hash(LB_OWN_FILE, &known))
        return lb_fail_on_file(error, "read", LB_OWN_FILE);
    *id = known;
    return true;
}

bool lb_identify(lb_plan *plan, double timeout, lb_identity *identity, lb_error *error) {
    lb_fingerprints known = {.timeout = timeout};
    bool ok = lb_program_id(&identity->program, error);
    const char *digests = NULL, *names = NULL, *replay = NULL;
    identity->seed = plan->seed;
    identity->plan = 0;
    for (size_t i = 0; ok && i < plan->count; i++) {
        lb_case *c = plan->cases[i];
        identity->plan = lb_hash_text(lb_hash_text(identity->plan, c->suite), c->name);
        for (lb_row *row = c->rows; ok && row < c->rows + c->row_count; row++) {
            row->case_id = hash_row(hash_case(c), row);
            ok = lb_kernel_id(&row->kernel, &known, &row->kernel_id, error) &&
                 find_replay(&plan->arena, c, row, &replay, error) &&
                 (((row->kernel_hash = keep(&plan->arena, known.digests, &digests)) &&
                   (row->kernel_files = keep(&plan->arena, known.names, &names))) ||
                  lb_out_of_memory(error));
            identity->plan = HASH(identity->plan, row->case_id, row->kernel_id);
        }
    }
    lb_fingerprints_free(&known);
    return ok;
}

uint64_t lb_identity_hash(const lb_identity *identity) {
    return HASH(lb_hash_text(0, identity->isa), identity->program, identity->seed, identity->plan,
                identity->mpfr_only, identity->shard.count);
}

static bool is_named(const lb_case *c, const lb_case *as) {
    return strcmp(c->name, as->name) == 0 && strcmp(c->suite, as->suite) == 0;
}

static bool has_case(const lb_plan *plan, const lb_case *c) {
    for (size_t i = 0; i < plan->count; i++)
        if (is_named(plan->cases[i], c))
            return true;
    return false;
}

static bool same_case(const lb_case *before, const lb_case *now, lb_error *error) {
    if (before->inputs_id != now->inputs_id)
        return lb_fail(error,
                       "the suite has changed: case \"%s\" has other inputs, or another formula",
                       now->name);
    for (size_t k = 0; k < now->row_count; k++) {
        if (k >= before->row_count || before->rows[k].case_id != now->rows[k].case_id)
            return lb_fail(error, "the suite has changed: case \"%s\" has other fields or kernels",
                           now->name);
        if (before->rows[k].kernel_id != now->rows[k].kernel_id)
            return lb_fail(error, "the kernel \"%s\" of case \"%s\" has changed",
                           now->rows[k].kernel.label, now->name);
    }
    return true;
}

static bool same_plan(const lb_plan *before, const lb_plan *now, lb_error *error) {
    size_t i = 0;
    for (; i < before->count && i < now->count && is_named(before->cases[i], now->cases[i]); i++)
        if (!same_case(before->cases[i], now->cases[i], error))
            return false;
    if (i < now->count && !has_case(before, now->cases[i]))
        return lb_fail(error, "the suite or the selection has changed: case \"%s\" is new",
                       now->cases[i]->name);
    if (i < before->count && !has_case(now, before->cases[i]))
        return lb_fail(error, "the suite or the selection has changed: case \"%s\" is gone",
                       before->cases[i]->name);
    return (i == before->count && i == now->count) ||
           lb_fail(error, "the suites, or their order, have changed");
}

bool lb_same_run(const lb_identity *before, const lb_plan *plan_before, const lb_identity *now,
                 const lb_plan *plan_now, lb_error *error) {
    if (before->shard.count != now->shard.count)
        return lb_fail(error, "the number of shards is %" PRIu64 ", not %" PRIu64, now->shard.count,
                       before->shard.count);
    if (before->seed != now->seed)
        return lb_fail(error, "the seed is %" PRIu64 ", not %" PRIu64, now->seed, before->seed);
    if (before->mpfr_only != now->mpfr_only)
        return lb_fail(error, "--oracle has changed");
    if (strcmp(before->isa, now->isa) != 0)
        return lb_fail(error, "--isa has changed");
    return same_plan(plan_before, plan_now, error);
}
