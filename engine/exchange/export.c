#include "engine/exchange/export.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>

#include "engine/kernels/laid_out.h"
#include "engine/ops/rows.h"
#include "engine/plan/expect.h"
#include "engine/run/whole.h"
#include "io/csv.h"
#include "ref/tensors/shapes.h"

typedef struct {
    char text[16];
} file_name;

/* `stem` stands for "out" in an output's name. */
static file_name name_file(int operand, const char *stem) {
    file_name name = {""};
    lb_append(name.text, sizeof name.text, "%s%s.bin", operand < LB_OUT ? "" : stem,
              lb_operand_names[operand] + (operand < LB_OUT ? 0 : strlen("out")));
    return name;
}

typedef struct {
    const char *folder;
    lb_csv_writer manifest;
    lb_export_counts *counts;
    int inputs; /* that have columns */
    lb_runner *runner;
    lb_error *error;
} exporting;

/* One call on its way out. The goldens take the outputs' places. */
typedef struct {
    char id[24];
    lb_path path[LB_OPERANDS];
    FILE *file[LB_OPERANDS];
    lb_call call;
    lb_status status;
    uint64_t refused_pair; /* 1 + its position, if the call is one pair of a stream */
} outgoing;

static bool begin(exporting *e, outgoing *o) {
    lb_path folder;
    snprintf(o->id, sizeof o->id, "%06zu", ++e->counts->calls);
    if (!lb_path_join(&folder, e->folder, o->id, e->error) ||
        !lb_make_folder(folder.text, e->error))
        return false;
    LB_EACH_OPERAND (i, o->call.op)
        if ((i < LB_OUT || o->status == LB_OK) &&
            !(lb_path_join(&o->path[i], folder.text, name_file(i, "golden").text, e->error) &&
              (o->file[i] = lb_file_create(o->path[i].text, e->error))))
            return false;
    return true;
}

static void file_cell(lb_csv_writer *csv, const outgoing *o, file_name name, bool present) {
    if (present)
        lb_csv_number(csv, "%s/%s", o->id, name.text);
    else
        lb_csv_text(csv, "");
}

static bool create_manifest(exporting *e) {
    char header[1024] = "id,suite,case,op,type,params,output";
    for (int i = 0; i < e->inputs; i++)
        lb_append(header, sizeof header, ",%s,%s_shape", lb_export_name(i), lb_export_name(i));
    lb_append(header, sizeof header, ",out,out_type,out_shape,golden,want_status");
    for (const lb_field *field = lb_term_fields; field->name; field++)
        if (field->uses & LB_EXPORTED)
            lb_append(header, sizeof header, ",%s", field->name);
    for (int i = 0; i < e->inputs; i++)
        lb_append(header, sizeof header, ",%s_crc32", lb_export_name(i));
    lb_append(header, sizeof header, ",golden_crc32,format_version,formula,family,sizes");
    return lb_csv_create(&e->manifest, e->folder, "manifest.unfinished", header, e->error);
}

static bool checksum_cell(exporting *e, const lb_path *path) {
    lb_array_file file = {.path = path->text, .type = LB_U8, .format = LB_RAW};
    uint32_t checksum = 0;
    if (!*file.path)
        lb_csv_text(&e->manifest, "");
    else if (lb_array_open(&file, e->error) && lb_array_checksum(&file, &checksum, e->error))
        lb_csv_number(&e->manifest, "0x%08" PRIx32, checksum);
    else
        return false;
    return true;
}

static bool write_line(exporting *e, const outgoing *o, int output) {
    const lb_case *c = &e->runner->judged[output];
    lb_csv_writer *csv = &e->manifest;
    int out = LB_OUT + output;
    lb_field_text name = lb_case_name(c, output),
                  type = lb_field_print(lb_param_fields, &c->params),
                  params = lb_format_params(c->op, &c->params);
    if (o->refused_pair)
        lb_append(name.text, sizeof name.text, "#%" PRIu64, o->refused_pair - 1);
    const char *texts[] = {o->id,
                           c->suite,
                           name.text,
                           c->op->name,
                           type.text,
                           params.text,
                           c->op->outputs > 1 ? c->op->operand[out].name : ""};
    for (size_t i = 0; i < LB_COUNT(texts); i++)
        lb_csv_text(csv, texts[i]);
    for (int i = 0; i < e->inputs; i++) {
        file_cell(csv, o, name_file(i, ""), i < c->op->inputs);
        lb_csv_text(csv, i < c->op->inputs ? lb_format_shape(&o->call.operand[i].shape).text : "");
    }
    file_cell(csv, o, name_file(out, "out"), true);
    lb_csv_text(csv, lb_types[c->params.to].name);
    lb_csv_text(csv, lb_format_shape(&o->call.operand[out].shape).text);
    file_cell(csv, o, name_file(out, "golden"), o->status == LB_OK);
    lb_csv_text(csv, lb_status_names[o->status]);
    for (const lb_field *field = lb_term_fields; field->name; field++)
        if (field->uses & LB_EXPORTED)
            lb_csv_text(csv, lb_field_print(field, &c->terms).text);
    for (int i = 0; i <= e->inputs; i++)
        if (!checksum_cell(e, &o->path[i < e->inputs ? i : out]))
            return false;
    lb_csv_number(csv, "%d", LB_EXPORT_FORMAT);
    lb_csv_text(csv, c->op->attributes ? c->op->formula : "");
    lb_csv_text(csv, o->call.turn ? o->call.turn->name : "");
    lb_csv_text(csv, o->call.turn ? o->call.turn->sizes : "");
    lb_csv_end_line(csv);
    return true;
}

static bool finish(exporting *e, outgoing *o, bool ok) {
    lb_error later;
    for (int i = 0; i < LB_OPERANDS; i++)
        if (o->file[i])
            ok = lb_file_close(o->file[i], o->path[i].text, ok ? e->error : &later) && ok;
    for (int i = 0; i < e->runner->c->op->outputs; i++)
        ok = ok && write_line(e, o, i);
    return ok;
}

static void write_elements(const outgoing *o, int operand, const void *elements, size_t count) {
    lb_type type = o->call.operand[operand].type;
    lb_array_write(o->file[operand], type, lb_is_packed(&o->call.params, operand), elements, count);
}

static bool write_whole(exporting *e, const outgoing *o, int operand, const void *elements) {
    const lb_shape stored = lb_stored_shape(&o->call, operand);
    void *copy = NULL;
    if (lb_is_laid_out(&o->call.params, operand) &&
        !(elements = copy = lb_lay_out(&o->call, operand, elements)))
        return lb_out_of_memory(e->error);
    write_elements(o, operand, elements, (size_t)lb_shape_count(&stored));
    free(copy);
    return true;
}

static bool takes_any_result(const lb_runner *runner, int output, const lb_value *in) {
    bool has_row = false;
    for (size_t k = 0; k < runner->c->row_count; k++)
        if (runner->c->rows[k].output == output &&
            !(has_row = lb_regions_take_any(runner->judge[k].regions, in)))
            return false;
    return has_row;
}

/* The right results, in the truth or in `room`. Where any is right, one that cannot be decided is
 * NaN. */
static const void *wants(exporting *e, int output, const lb_block *block, lb_value *room) {
    const lb_case *c = &e->runner->judged[output];
    const lb_truth *truth = block->truth;
    if (truth && !memchr(truth->mark, LB_IN_DOUBT, block->count))
        return truth->want;
    for (size_t i = 0; i < block->count; i++) {
        lb_value in[LB_MAX_INPUTS] = {0};
        lb_answer answer;
        if (lb_op_has_band(c->op))
            lb_oracle_aim(e->runner->answers[output].oracle, block->position + i);
        lb_load_inputs(c, block->in, i, in);
        if (truth && truth->mark[i] != LB_IN_DOUBT) {
            answer.want = lb_load(c->params.to, truth->want, i);
        } else if (!(lb_op_has_band(c->op) ? lb_oracle_glance : lb_oracle_ask)(
                       e->runner->answers[output].oracle, in, &answer, e->error)) {
            if (!takes_any_result(e->runner, output, in))
                return NULL;
            answer.want = lb_real(lb_types[c->params.to].nan);
        }
        lb_store(c->params.to, room, i, answer.want);
    }
    return room;
}

/* Along another axis than the last, the results do not come in the order of their indices. */
static bool write_golden(exporting *e, outgoing *o, int output) {
    const lb_case *c = &e->runner->judged[output];
    uint64_t count = lb_output_count(c, output), index[LB_BLOCK];
    size_t size = lb_types[c->params.to].size;
    lb_value room[LB_BLOCK];
    bool in_order = lb_works_along_last(&c->params, c->shape->rank),
         is_held = !in_order || lb_is_laid_out(&c->params, LB_OUT + output);
    void *whole = is_held ? malloc(count * size + 1) : NULL;
    bool ok = !is_held || whole || lb_out_of_memory(e->error);
    for (uint64_t done = 0; ok && done < count; done += LB_BLOCK) {
        lb_block block = lb_runner_block(e->runner, done, count);
        const void *want = NULL;
        ok = lb_whole_block(e->runner, &o->call, output, &block, e->error) &&
             (want = wants(e, output, &block, room));
        if (ok && !is_held)
            write_elements(o, LB_OUT + output, want, block.count);
        else if (ok && !in_order)
            lb_indices_at(&c->params, c->shape, done, block.count, index);
        for (size_t i = 0; ok && is_held && i < block.count; i++)
            lb_store_bits(whole, size, in_order ? done + i : index[i], lb_load_bits(want, size, i));
    }
    ok = ok && (!is_held || write_whole(e, o, LB_OUT + output, whole));
    free(whole);
    return ok;
}

static bool export_whole(exporting *e) {
    const lb_case *c = lb_case_in_hand(e->runner);
    outgoing o = {0};
    bool ok =
        lb_call_generate(c, &o.call, e->error) && lb_turn_to_call(e->runner, &o.call, e->error);
    o.status = ok ? lb_expect_status(c, &o.call) : LB_OK;
    ok = ok && begin(e, &o);
    for (int i = 0; ok && i < c->op->inputs; i++)
        ok = write_whole(e, &o, i, o.call.operand[i].data);
    for (int i = 0; ok && o.status == LB_OK && i < c->op->outputs; i++)
        ok = write_golden(e, &o, i);
    ok = finish(e, &o, ok);
    lb_call_free(&o.call);
    return ok;
}

static bool export_calls(exporting *e) {
    const lb_case *c = e->runner->c;
    for (uint64_t first = 0, count; first < c->count; first += count) {
        count =
            c->calls->group[lb_find_turn(c->calls, LB_POSITIONS, first).group].each[LB_POSITIONS];
        lb_start_chunk(e->runner, first, count);
        if (!export_whole(e))
            return false;
    }
    return true;
}

static bool export_refused_pair(exporting *e, const lb_block *block, size_t index) {
    const lb_case *c = e->runner->c;
    const void *in[LB_MAX_INPUTS];
    lb_inputs_from(c, block->in, index, in);
    outgoing o = {.call = lb_vector_call(c, in, 1),
                  .status = LB_INNER,
                  .refused_pair = block->position + index + 1};
    bool ok = begin(e, &o);
    for (int i = 0; ok && i < c->op->inputs; i++)
        write_elements(&o, i, in[i], 1);
    return finish(e, &o, ok);
}

/* Writes the runs between the pairs that must be refused, which get calls of their own. The inputs
 * go with the first output. */
static bool export_block(exporting *e, outgoing *o, int output, lb_block *block, uint64_t *count) {
    lb_value room[LB_BLOCK];
    const void *want = lb_find_truth(&e->runner->answers[output], block, e->error)
                           ? wants(e, output, block, room)
                           : NULL;
    for (size_t first = 0, end; want && first < block->count; first = end + 1) {
        for (end = first;
             end < block->count && !(block->truth && block->truth->mark[end] == LB_REFUSED);)
            end++;
        LB_EACH_OPERAND (i, o->call.op) {
            size_t size = lb_types[o->call.operand[i].type].size;
            if (i < LB_OUT ? output == 0 : i == LB_OUT + output)
                write_elements(o, i,
                               (const char *)(i < LB_OUT ? block->in[i] : want) + first * size,
                               end - first);
        }
        *count += output ? 0 : end - first;
        if (end < block->count && !output && !export_refused_pair(e, block, end))
            return false;
    }
    return want && (!ferror(o->file[0]) || lb_fail_on_file(e->error, "write", o->path[0].text));
}

static bool export_stream(exporting *e) {
    const lb_case *c = e->runner->c;
    outgoing o = {.call = lb_case_call(c)};
    uint64_t count = 0;
    bool ok = begin(e, &o);
    for (uint64_t done = 0; ok && done < c->count; done += LB_BLOCK) {
        lb_block block = lb_runner_block(e->runner, done, c->count);
        lb_runner_generate(e->runner, done, block.count);
        for (int i = 0; ok && i < c->op->outputs; i++)
            ok = export_block(e, &o, i, &block, &count);
    }
    o.call = lb_vector_call(c, (const void *[LB_MAX_INPUTS]){NULL}, count);
    return finish(e, &o, ok);
}

/* An op that runs in reverse has no right input to write for a call that it refuses. */
static bool can_travel(const lb_case *c) {
    bool own_refusal = c->form == LB_ACCEPTED;
    for (size_t k = 0; k < c->row_count; k++)
        own_refusal &= c->rows[k].terms.has_status && c->rows[k].terms.status == LB_INVALID;
    return !c->call && !c->foreign_op && !c->unexported && !c->search_calls && !c->terms.flags &&
           !c->terms.invariant && !own_refusal && c->form != LB_REFUSED_AT_ONCE &&
           (c->form == LB_ACCEPTED || !lb_op_is_reversed(c->op, &c->params));
}

static bool check_empty(const char *folder, lb_error *error) {
    DIR *dir = opendir(folder);
    if (!dir)
        return lb_fail_on_file(error, "write an export in", folder);
    int entries = 0;
    while (entries <= 2 && readdir(dir))
        entries++;
    closedir(dir);
    return entries <= 2 || lb_fail(error,
                                   "%s is not empty; an export needs a folder of its own, so "
                                   "that no old result is judged",
                                   folder);
}

bool lb_export(const lb_plan *plan, const char *folder, lb_export_counts *counts, lb_error *error) {
    exporting e = {.folder = folder, .counts = counts, .inputs = 2, .error = error};
    *counts = (lb_export_counts){0};
    for (size_t i = 0; i < plan->count; i++)
        e.inputs = plan->cases[i]->op->inputs > e.inputs ? plan->cases[i]->op->inputs : e.inputs;
    if (!lb_make_folder(folder, error) || !check_empty(folder, error) || !create_manifest(&e))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < plan->count; i++) {
        const lb_case *c = plan->cases[i];
        counts->skipped += c->foreign_op || c->unexported;
        counts->left_out += !can_travel(c) && !c->foreign_op && !c->unexported;
        if (!can_travel(c))
            continue;
        if (!(e.runner = lb_runner_new(c, &(lb_oracle_options){.seed = plan->seed}, NULL))) {
            ok = lb_out_of_memory(error);
            break;
        }
        if (!c->calls)
            lb_start_chunk(e.runner, 0, c->count);
        ok = (c->calls ? export_calls : c->one_call ? export_whole : export_stream)(&e);
        lb_runner_free(e.runner);
    }
    lb_error later;
    lb_path manifest;
    return lb_csv_close(&e.manifest, ok ? error : &later) && ok &&
           (counts->calls || lb_fail(error, "none of the selected cases can be exported; `lastbit "
                                            "run` says why a table's line is skipped")) &&
           lb_path_join(&manifest, folder, "manifest.csv", error) &&
           (rename(e.manifest.path.text, manifest.text) == 0 ||
            lb_fail_on_file(error, "write", manifest.text));
}
