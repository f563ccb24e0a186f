#include "engine/results/show.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "io/shell.h"
#include "ref/exact/explain.h"
#include "ref/tensors/shapes.h"

static bool has_axes(const lb_array_file *file) {
    return file && file->layout.shape.rank > 1;
}

const lb_shape *lb_shape_of_results(const lb_case *c) {
    if (c->shape && c->shape->rank > 1)
        return c->shape;
    const lb_shape *shape = NULL;
    for (size_t k = 0; k < c->row_count + (c->one_call ? 0 : (size_t)c->op->inputs); k++) {
        const lb_gen *gen = k < c->row_count ? NULL : c->input[k - c->row_count].gen;
        const lb_array_file *file = k < c->row_count ? c->rows[k].kernel.file
                                    : gen            ? gen->file
                                                     : NULL;
        if (!has_axes(file))
            continue;
        if (shape && !lb_same_shape(shape, &file->layout.shape))
            return NULL;
        shape = &file->layout.shape;
    }
    return shape;
}

static lb_index_text format_index(const lb_case *c, uint64_t position) {
    const lb_shape *shape = lb_op_is_over_tensors(c->op) ? c->shape : lb_shape_of_results(c);
    lb_index_text out = {""};
    uint64_t stride = shape ? (uint64_t)lb_shape_count(shape) : 0;
    if (stride != lb_output_count(c, c->params.output) || position >= stride)
        return out;
    if (!shape->rank)
        return (lb_index_text){"[]"};
    if (lb_op_has_band(c->op))
        lb_indices_at(&c->params, shape, position, 1, &position);
    for (int axis = 0; axis < shape->rank; axis++) {
        stride /= (uint64_t)shape->extent[axis];
        lb_append(out.text, sizeof out.text, "%s%" PRIu64 "%s", axis ? ", " : "[",
                  position / stride % (uint64_t)shape->extent[axis],
                  axis + 1 < shape->rank ? "" : "]");
    }
    return out;
}

static void show_place(const lb_case *c, uint64_t position, lb_sample_text *shown) {
    lb_one_call one;
    if (c->calls) {
        lb_take_turn(c, lb_find_turn(c->calls, c->params.output, position), &one);
        position -= one.turn.start[c->params.output];
        c = &one.c;
    }
    shown->index = format_index(c, position);
    if (c->one_of_many) {
        const lb_turn *turn = &c->one_of_many->turn;
        shown->family = turn->name;
        shown->sizes = turn->sizes;
        shown->call = lb_describe_turn(turn);
    }
    lb_append(shown->place, sizeof shown->place, "%s%s%s", shown->index.text,
              c->one_of_many ? " in " : "", shown->call.text);
}

lb_sample_text lb_format_sample(const lb_case *c, const lb_sample *sample) {
    lb_params judged = lb_judged_params(c->op, &c->params);
    lb_type out = judged.to;
    lb_sample_text shown = {
        .got = lb_format_result(out, sample->got),
        .want = lb_format_result(out, sample->want),
        .got_value = lb_format_decimal(out, sample->got),
        .want_value = lb_format_decimal(out, sample->want),
        .bits = lb_format_inputs(judged.in, lb_shown_inputs(c->op), sample->in),
        .values = lb_format_input_values(judged.in, lb_shown_inputs(c->op), sample->in),
        .family = "",
        .sizes = ""};
    if (sample->undecided) {
        *shown.want.text = '\0';
        snprintf(shown.want_value.text, sizeof shown.want_value.text, "undecided");
    }
    if (!sample->repeat)
        show_place(c, sample->position, &shown);
    return shown;
}

static lb_value_text format_end(lb_type type, double end) {
    lb_value_text out;
    if (lb_types[type].kind == LB_FLOAT && isfinite(end))
        return lb_format_decimal(type, lb_real(lb_nearest_float(&lb_types[type], end)));
    snprintf(out.text, sizeof out.text, "%.0f", end);
    return out;
}

lb_band_text lb_format_band(const lb_case *c, lb_band_ends ends, lb_value want) {
    lb_band_text out = {""};
    lb_type type = c->params.to;
    if (isnan(ends.low))
        return (lb_band_text){"NaN alone"};
    if (ends.low == ends.high)
        lb_append(out.text, sizeof out.text, "%s%s",
                  (lb_types[type].kind == LB_FLOAT ? format_end(type, ends.low)
                                                   : lb_format_decimal(type, want))
                      .text,
                  ends.may_be_nan ? "" : " alone");
    else
        lb_append(out.text, sizeof out.text, "%s to %s", format_end(type, ends.low).text,
                  format_end(type, ends.high).text);
    lb_append(out.text, sizeof out.text, "%s", ends.may_be_nan ? " or NaN" : "");
    return out;
}

static void print_flag(FILE *out, const char *flag, const char *value) {
    fprintf(out, " %s ", flag);
    lb_print_shell_word(out, value);
}

/* Whether one input can be held to the term. A standard from the user's file has lost its path, so
 * it gives way to the spec that it stands for. */
static bool is_replayed(const lb_field *field, const lb_terms *terms) {
    bool is_shipped = terms->has_standard && !strchr(terms->standard, '.');
    return field->offset == offsetof(lb_terms, standard) ? is_shipped
           : field->offset == offsetof(lb_terms, spec)
               ? !is_shipped
               : field->offset == offsetof(lb_terms, flags) || field->uses & LB_EXPORTED;
}

static void print_terms(FILE *out, const lb_case *c, const lb_row *row) {
    bool has_any = false;
    for (const lb_field *field = lb_term_fields; field->name; field++) {
        lb_field_text value = lb_field_print(field, &row->terms);
        if (!*value.text || !is_replayed(field, &row->terms))
            continue;
        if (!has_any && c->op->outputs > 1)
            print_flag(out, "--for", c->op->operand[LB_OUT + row->output].name);
        has_any = true;
        bool goes_on = field->group && field->group == field[-1].group;
        fputs(goes_on ? "," : " --", out);
        for (const char *at = lb_field_flag(field); *at && !goes_on; at++)
            fputc(*at == '_' ? '-' : *at, out);
        if (field->kind != LB_SWITCH) {
            fputs(goes_on ? "" : " ", out);
            lb_print_shell_word(out, value.text);
        }
    }
}

/* Only its own call shows a misfit again. Without a sample, the command is for a whole repeat. */
static char *command_for(const lb_case *c, const lb_row *row, const lb_sample *sample,
                         unsigned repeat, bool is_misfit) {
    bool alone = row->replay && !(is_misfit && row->kernel.repeats != LB_REPEATS_WITH_LAYOUTS);
    if (alone && lb_op_is_over_tensors(c->op)) /* in Python, whose caller has the failing call */
        return strdup("");
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    if (alone) {
        fputs("lastbit explain ", out);
        lb_print_shell_word(out, c->op->name);
        fprintf(out, " --type %s%s%s", lb_field_print(lb_param_fields, &c->params).text,
                lb_format_flags(c->op, &c->params).text, row->replay);
        if (lb_op_computes(c->op))
            print_terms(out, c, row);
    } else {
        fprintf(out, "lastbit explain%s", c->origin);
        print_flag(out, "--case", c->name);
        print_flag(out, "--label", row->kernel.label);
        if (is_misfit)
            fprintf(out, " --repeat %u", repeat);
    }
    bool by_place = !lb_op_is_elementwise(c->op); /* the inputs of one result do not explain it */
    if (sample && (!alone || by_place))
        fprintf(out, " --position %" PRIu64, sample->position);
    if (sample && !(alone && by_place) && lb_shown_inputs(c->op))
        fprintf(out, " %s", lb_format_sample(c, sample).bits.text);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}

char *lb_replay_command(const lb_result *result, const lb_sample *sample) {
    return command_for(result->c, result->row, sample, sample->repeat, *lb_call_of(result, sample));
}

char *lb_repeat_command(const lb_case *c, const lb_row *row, unsigned repeat) {
    return row->kernel.repeats == LB_REPEATS_WITH_LAYOUTS ? NULL
                                                          : command_for(c, row, NULL, repeat, true);
}

bool lb_sample_is_tie(const lb_case *c, const lb_sample *sample) {
    const lb_reference *reference = lb_op_reference(c->op, &c->params);
    lb_oracle *oracle = reference ? lb_oracle_new(reference, &c->params) : NULL;
    lb_explanation parts[2];
    lb_error ignored;
    bool tie = oracle && lb_oracle_explain(oracle, sample->in, parts, &ignored) && parts[0].tie;
    lb_oracle_free(oracle);
    return tie;
}
