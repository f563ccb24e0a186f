#include "engine/jobs/checkpoint.h"

#include <stdlib.h>
#include <unistd.h>

#include "engine/results/show.h"

/* The first record holds the identity. Each of the others starts with its kind. */
typedef enum { CASE, END_OF_PLAN, FACT, ROW } record_kind;

/* One function both writes and reads each kind of record, so the two cannot drift apart. */
typedef struct {
    lb_record *record;
    lb_arena *arena; /* for what is read; null when writing */
} stream;

static void move_bytes(stream *s, void *data, size_t size) {
    if (s->arena)
        lb_record_take(s->record, data, size);
    else
        lb_record_put(s->record, data, size);
}

#define MOVE(s, field) move_bytes(s, &(field), sizeof(field))

static void move_text(stream *s, const char **text) {
    uint32_t size = !s->arena && *text ? (uint32_t)strlen(*text) + 1 : 0;
    MOVE(s, size);
    char *room = !s->arena ? (char *)*text : size ? lb_arena_alloc(s->arena, size, 1) : NULL;
    s->record->failed |= size && !room;
    if (room)
        move_bytes(s, room, size);
    *text = room;
}

static void move_row(stream *s, lb_row *row) {
    const char **texts[] = {&row->kernel.label, &row->replay,       &row->kernel_hash,
                            &row->kernel_files, &row->terms.remark, &row->skip};
    MOVE(s, row->kernel.batch);
    MOVE(s, row->kernel.repeats);
    MOVE(s, row->terms);
    MOVE(s, row->errs);
    MOVE(s, row->output);
    MOVE(s, row->case_id);
    MOVE(s, row->kernel_id);
    for (size_t i = 0; i < LB_COUNT(texts); i++)
        move_text(s, texts[i]);
    for (const lb_field *field = lb_term_fields; field->name; field++)
        if (lb_keeps_text(field))
            move_text(s, (const char **)((char *)&row->terms + field->offset));
}

/* An op that is not in the table is defined again, by the formula in the case's params. */
static void move_op(stream *s, lb_case *c) {
    lb_op it = s->arena ? (lb_op){0} : *c->op, *defined;
    move_text(s, &it.name);
    move_text(s, &it.attributes);
    MOVE(s, it.inputs);
    if (!s->arena)
        return;
    c->op = it.name && !it.attributes ? lb_op_named(it.name) : NULL;
    if (c->op) {
        c->op = lb_op_with(c->op, it.inputs);
        return;
    }
    s->record->failed |=
        !it.name || !c->params.formula || it.inputs < 1 || it.inputs > LB_MAX_INPUTS ||
        !lb_op_define(s->arena, it.name, c->params.formula, it.inputs, &defined, &(lb_error){""});
    if (!s->record->failed) {
        defined->attributes = it.attributes;
        c->op = defined;
    }
}

static void move_shape(stream *s, const lb_shape **kept) {
    lb_shape *shape = (lb_shape *)*kept;
    bool has_one = shape;
    MOVE(s, has_one);
    if (has_one && s->arena)
        *kept = shape = lb_arena_alloc(s->arena, 1, sizeof *shape);
    s->record->failed |= has_one && !shape;
    if (shape)
        MOVE(s, *shape);
}

static void move_calls(stream *s, lb_case *c) {
    lb_calls it = c->calls ? *c->calls : (lb_calls){0}, *kept = NULL;
    MOVE(s, it.count);
    if (!it.count)
        return;
    it.families = c->op ? lb_families_of(c->op) : NULL;
    MOVE(s, it.seed);
    MOVE(s, it.total);
    if (s->arena) {
        it.group = lb_arena_alloc(s->arena, it.count, sizeof *it.group);
        c->calls = kept = lb_arena_alloc(s->arena, 1, sizeof *kept);
    }
    s->record->failed |= !it.group || !c->calls;
    for (size_t i = 0; !s->record->failed && i < it.count; i++) {
        MOVE(s, it.group[i]);
        move_text(s, &it.group[i].sizes);
        move_text(s, &it.group[i].shapes);
    }
    if (kept)
        *kept = it;
}

static void move_case(stream *s, lb_case *c) {
    const char **texts[] = {&c->suite,  &c->name,       &c->where,
                            &c->origin, &c->foreign_op, &c->foreign_type};
    for (size_t i = 0; i < LB_COUNT(texts); i++)
        move_text(s, texts[i]);
    MOVE(s, c->params);
    move_text(s, &c->params.formula);
    for (const lb_field *field = lb_param_fields; field->name; field++)
        if (lb_keeps_text(field))
            move_text(s, (const char **)((char *)&c->params + field->offset));
    move_text(s, &c->params.signature);
    move_op(s, c);
    MOVE(s, c->one_call);
    MOVE(s, c->covers_all);
    MOVE(s, c->covers_run);
    MOVE(s, c->search_calls);
    MOVE(s, c->count);
    MOVE(s, c->cut);
    MOVE(s, c->inputs_id);
    move_calls(s, c);
    const lb_shape *common = s->arena ? NULL : lb_shape_of_results(c), *none = NULL;
    move_shape(s, s->arena ? &c->shape : &common);
    for (int i = 0; i < LB_MAX_OUTPUTS; i++)
        move_shape(s, s->arena || !lb_op_is_elementwise(c->op) ? &c->shapes[i] : &none);
    MOVE(s, c->row_count);
    if (s->arena)
        c->rows = lb_arena_alloc(s->arena, c->row_count, sizeof *c->rows);
    s->record->failed |= !c->rows || c->row_count > LB_MAX_ROWS;
    for (size_t k = 0; !s->record->failed && k < c->row_count; k++)
        move_row(s, &c->rows[k]);
}

static void move_fact(stream *s, lb_fact *fact) {
    move_text(s, &fact->key);
    move_text(s, &fact->value);
}

static stream start_record(lb_checkpoint *checkpoint, record_kind kind) {
    lb_record_put(&checkpoint->record, &kind, sizeof kind);
    return (stream){&checkpoint->record, NULL};
}

static bool end_record(lb_checkpoint *checkpoint, lb_error *error) {
    return lb_journal_append(&checkpoint->journal, &checkpoint->record, error);
}

static bool write_head(lb_checkpoint *checkpoint, lb_error *error) {
    lb_record_put(&checkpoint->record, &checkpoint->identity, sizeof checkpoint->identity);
    bool ok = end_record(checkpoint, error);
    for (size_t i = 0; ok && i < checkpoint->plan->count; i++) {
        stream s = start_record(checkpoint, CASE);
        move_case(&s, checkpoint->plan->cases[i]);
        ok = end_record(checkpoint, error);
    }
    start_record(checkpoint, END_OF_PLAN);
    ok = ok && end_record(checkpoint, error);
    for (size_t i = 0; ok && i < checkpoint->facts->count; i++) {
        stream s = start_record(checkpoint, FACT);
        move_fact(&s, &checkpoint->facts->item[i]);
        ok = end_record(checkpoint, error);
    }
    return ok;
}

/* A call may be large, so it is written only when it is new. */
static void put_evidence(lb_record *record, const lb_result *row) {
    size_t bytes = row->call_unsaved ? lb_evidence_bytes(row->evidence) : sizeof *row->evidence;
    lb_record_put(record, row->evidence, row->evidence ? bytes : 0);
}

/* It ends the record. `before` is the row's last, and may be null. */
static bool take_evidence(lb_record *record, const lb_evidence *before, lb_evidence **evidence) {
    lb_evidence head;
    if (record->taken == record->size)
        return true;
    lb_record_take(record, &head, sizeof head);
    size_t left = record->size - record->taken;
    if (record->failed || head.file_bytes != (left || !before ? left : before->file_bytes) ||
        !(*evidence = malloc(lb_evidence_bytes(&head))))
        return false;
    **evidence = head;
    if (left || !before)
        lb_record_take(record, (*evidence)->file, left);
    else
        memcpy((*evidence)->file, before->file, before->file_bytes);
    return true;
}

/* Of a tally. Its spans take much of it, and only those in use are saved. */
enum {
    BEFORE_SPANS = offsetof(lb_tally, ranges.span),
    AFTER_SPANS = offsetof(lb_tally, ranges) + sizeof(lb_ranges)
};

bool lb_checkpoint_save(lb_checkpoint *checkpoint, lb_result *rows, size_t count, lb_error *error) {
    bool any = false;
    for (lb_result *row = rows; row < rows + count; row++) {
        size_t index = (size_t)(row - checkpoint->results->item);
        if (!row->unsaved)
            continue;
        bool was_open = row->tally;
        if (!lb_result_open(row, error))
            return false;
        stream s = start_record(checkpoint, ROW);
        MOVE(&s, index);
        move_bytes(&s, lb_judged_bits(row), lb_judged_bytes(row->c));
        lb_tally *tally = row->tally;
        move_bytes(&s, tally, BEFORE_SPANS + (size_t)tally->ranges.count * sizeof(lb_span));
        move_bytes(&s, (char *)tally + AFTER_SPANS,
                   lb_tally_bytes(tally->stretch_count) - AFTER_SPANS);
        put_evidence(&checkpoint->record, row);
        if (!end_record(checkpoint, error) || (!was_open && !lb_result_close(row, error)))
            return false;
        row->unsaved = row->call_unsaved = false;
        any = true;
    }
    return !any || lb_journal_flush(&checkpoint->journal, error);
}

bool lb_checkpoint_start(lb_checkpoint *checkpoint, const char *path, lb_error *error) {
    lb_results *results = checkpoint->results;
    lb_path fresh = {""};
    lb_append(fresh.text, sizeof fresh.text, "%s.new", path);
    for (size_t i = 0; i < results->count; i++)
        results->item[i].unsaved = results->item[i].call_unsaved =
            lb_result_started(&results->item[i]);
    bool ok = lb_journal_open(&checkpoint->journal, fresh.text, true, error) &&
              write_head(checkpoint, error) && lb_journal_flush(&checkpoint->journal, error) &&
              lb_checkpoint_save(checkpoint, results->item, results->count, error) &&
              lb_file_sync(fresh.text, error) &&
              (rename(fresh.text, path) == 0 || lb_fail_on_file(error, "write", path)) &&
              lb_path_join(&checkpoint->journal.path, path, "", error);
    if (!ok)
        unlink(fresh.text);
    return ok;
}

bool lb_checkpoint_close(lb_checkpoint *checkpoint, lb_error *error) {
    free(checkpoint->record.data);
    checkpoint->record = (lb_record){0};
    return lb_journal_close(&checkpoint->journal, error);
}

typedef struct {
    lb_journal journal;
    lb_record record;
} reader;

static bool damaged(const reader *r, lb_error *error) {
    return lb_fail(error, "%s is damaged, or is not lastbit's", r->journal.path.text);
}

static bool open_reader(reader *r, const char *path, lb_identity *identity, lb_error *error) {
    uint64_t program;
    if (!lb_program_id(&program, error) || !lb_journal_open(&r->journal, path, false, error))
        return false;
    if (!lb_journal_next(&r->journal, &r->record))
        return damaged(r, error);
    lb_record_take(&r->record, identity, sizeof *identity);
    return (!r->record.failed && identity->program == program) ||
           lb_fail(error, "%s was written by another build of lastbit, whose kernels may differ",
                   path);
}

static bool next_record(reader *r, record_kind *kind) {
    if (!lb_journal_next(&r->journal, &r->record))
        return false;
    lb_record_take(&r->record, kind, sizeof *kind);
    return true;
}

static void close_reader(reader *r) {
    lb_error ignored; /* a file that was cut short ends in an error, and that is expected */
    lb_journal_close(&r->journal, &ignored);
    free(r->record.data);
}

bool lb_checkpoint_describe(const char *path, lb_identity *identity, lb_plan *plan,
                            lb_error *error) {
    reader r = {0};
    bool ok = open_reader(&r, path, identity, error);
    record_kind kind = CASE;
    while (ok && plan && next_record(&r, &kind) && kind == CASE) {
        lb_case c = {0};
        move_case(&(stream){&r.record, &plan->arena}, &c);
        ok = r.record.failed ? damaged(&r, error) : lb_plan_add(plan, &c, error);
    }
    ok = ok && (!plan || kind == END_OF_PLAN || damaged(&r, error));
    close_reader(&r);
    return ok;
}

static bool load_row(reader *r, bool resuming, lb_results *results, lb_error *error) {
    size_t index;
    lb_record_take(&r->record, &index, sizeof index);
    if (index >= results->count)
        return damaged(r, error);
    lb_result *row = &results->item[index], read = {.c = row->c, .row = row->row};
    bool ok = lb_result_open(&read, error);
    if (ok) {
        lb_tally *tally = read.tally;
        lb_record_take(&r->record, lb_judged_bits(&read), lb_judged_bytes(row->c));
        lb_record_take(&r->record, tally, BEFORE_SPANS);
        r->record.failed |= (size_t)tally->ranges.count > LB_MAX_SPANS;
        if (!r->record.failed)
            lb_record_take(&r->record, tally->ranges.span,
                           (size_t)tally->ranges.count * sizeof(lb_span));
        lb_record_take(&r->record, (char *)tally + AFTER_SPANS, sizeof *tally - AFTER_SPANS);
        r->record.failed |= tally->stretch_count > LB_MAX_STRETCHES;
        if (!r->record.failed)
            lb_record_take(&r->record, tally->stretches, tally->stretch_count * sizeof(lb_stretch));
        ok = !r->record.failed || damaged(r, error);
    }
    if (ok && !(resuming && (read.tally->stop == LB_ERRED || read.tally->stop == LB_KILLED))) {
        ok = take_evidence(&r->record, row->evidence, &read.evidence) || damaged(r, error);
        lb_result before = *row;
        *row = read;
        read = before;
        ok = ok && lb_result_close(row, error);
    }
    lb_result_free(&read);
    return ok;
}

bool lb_checkpoint_load(const char *path, bool resuming, lb_results *results, lb_facts *facts,
                        lb_error *error) {
    reader r = {0};
    lb_arena texts = {0};
    lb_identity identity;
    bool ok = open_reader(&r, path, &identity, error);
    for (record_kind kind; ok && next_record(&r, &kind);) {
        lb_fact fact = {0};
        if (kind == ROW)
            ok = load_row(&r, resuming, results, error);
        if (kind == FACT)
            move_fact(&(stream){&r.record, &texts}, &fact);
        if (fact.key && fact.value)
            lb_facts_add(facts, fact.key, "%s", fact.value);
    }
    lb_arena_free(&texts);
    close_reader(&r);
    return ok;
}
