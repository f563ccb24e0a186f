#include "engine/exchange/vendor_ops.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/plural.h"
#include "io/shipped.h"
#include "ref/formulas/syntax.h"

enum { MOST_ATTRIBUTES = 8, LONGEST = 64 };

/* An attribute that an entry lists, with the line's value or else the default. */
typedef struct {
    char name[LONGEST], value[LONGEST];
    bool usual;
} attribute;

bool lb_vendor_ops_read(lb_vendor_ops *ops, lb_error *error) {
    lb_path folder;
    return lb_shipped_path("data", &folder, error) &&
           lb_table_read(&ops->entries, folder.text, "vendor_ops.csv", "formula", error) &&
           lb_table_read(&ops->harmless, folder.text, "vendor_harmless.csv", "attribute", error);
}

void lb_vendor_ops_free(lb_vendor_ops *ops) {
    lb_table_free(&ops->entries);
    lb_table_free(&ops->harmless);
}

bool lb_vendor_has_op(const lb_vendor_ops *ops, const char *name) {
    for (size_t entry = 0; entry < ops->entries.rows; entry++)
        if (strcasecmp(lb_table_cell(&ops->entries, entry, "name"), name) == 0)
            return true;
    return false;
}

static bool is_for_types(const char *words, const lb_vendor_call *call) {
    lb_type type = call->to;
    char list[LONGEST] = "", word[LONGEST] = "", from[LONGEST] = "";
    lb_append(from, sizeof from, " from_%s ", lb_types[call->from].name);
    lb_append(list, sizeof list, " %s ", words);
    lb_append(word, sizeof word, " %s ", lb_types[type].name);
    return !*words || strstr(list, word) || strstr(list, from) ||
           (strstr(list, " int ") && lb_types[type].kind == LB_INTEGER &&
            !lb_is_truth(&lb_types[type]));
}

static bool is_same_value(const char *a, const char *b) {
    char *end_a, *end_b;
    bool equal = strtold(a, &end_a) == strtold(b, &end_b);
    return strcasecmp(a, b) == 0 || (equal && end_a > a && !*end_a && end_b > b && !*end_b);
}

/* The list is "name=default name=default". Returns how many. */
static int read_attributes(const char *list, const lb_literal *given, attribute *out) {
    int count = 0;
    for (int used = 0; count < MOST_ATTRIBUTES && sscanf(list, " %63[^=]=%63s%n", out[count].name,
                                                         out[count].value, &used) == 2;
         list += used) {
        attribute *it = &out[count++];
        const lb_literal *value = lb_literal_get(given, it->name);
        it->usual = !value || lb_literal_is(value, "None") ||
                    (value->text ? is_same_value(value->text, it->value) : !value->count);
        if (!it->usual)
            snprintf(it->value, sizeof it->value, "%s",
                     value->text && strlen(value->text) < LONGEST ? value->text : "(...)");
    }
    return count;
}

static bool is_harmless(const lb_table *list, const lb_vendor_call *call, const char *key,
                        const lb_literal *value) {
    for (size_t row = 0; row < list->rows; row++) {
        const char *name = lb_table_cell(list, row, "name");
        const char *inputs = lb_table_cell(list, row, "inputs");
        const char *listed = lb_table_cell(list, row, "attribute");
        size_t length = strcspn(listed, "=");
        if (fnmatch(name, call->name, FNM_CASEFOLD) == 0 &&
            (!*inputs || strtol(inputs, NULL, 10) == call->inputs) &&
            is_for_types(lb_table_cell(list, row, "types"), call) && strlen(key) == length &&
            strncasecmp(key, listed, length) == 0 &&
            (!listed[length] || (value->text && is_same_value(value->text, listed + length + 1))))
            return true;
    }
    return false;
}

/* Any attribute that the entry lacks might make another function of the op. */
static bool check_known(lb_table_row *r, const lb_table *harmless, const lb_vendor_call *call,
                        const attribute *attributes, int count, const char *axes) {
    for (size_t i = 0; i < call->attributes->count; i += 2) {
        const char *key = call->attributes->items[i].text;
        const lb_literal *value = lb_literal_get(call->attributes, key);
        bool known =
            lb_literal_is(value, "None") || is_harmless(harmless, call, key, value) ||
            (*key && strlen(key) == strcspn(axes, "=") && strncmp(key, axes, strlen(key)) == 0);
        for (int k = 0; k < count; k++)
            known |= strcasecmp(key, attributes[k].name) == 0;
        if (!known)
            return lb_row_skips(
                r, "lastbit does not know what the attribute \"%.40s\" = %.40s does to this %s",
                key, value->text ? value->text : "(...)", call->name);
    }
    return true;
}

static bool is_mentioned(const char *formula, const attribute *it) {
    char mark[LONGEST + 2] = "";
    lb_append(mark, sizeof mark, "{%s}", it->name);
    return strstr(formula, mark);
}

/* Null if the value is no number. A default may be any formula. */
static const char *as_number(const attribute *it) {
    const char *size = it->value + (*it->value == '-');
    if (strcasecmp(it->value, "True") == 0 || strcasecmp(it->value, "False") == 0)
        return strcasecmp(it->value, "True") == 0 ? "1" : "0";
    return (it->usual && *it->value != '?') || lb_is_formula_number(it->value) ||
                   strcmp(size, "inf") == 0 || strcmp(size, "nan") == 0
               ? it->value
               : NULL;
}

/* Puts each attribute's value in the place of its {name}. */
static bool define(lb_table_row *r, const char *name, const char *formula, int inputs,
                   const attribute *attributes, int count, const lb_op **out) {
    char text[2 * LB_MAX_FORMULA] = "", listed[LB_MAX_NAME] = "";
    lb_op *op;
    for (const attribute *it = attributes; it < attributes + count; it++) {
        if (is_mentioned(formula, it) && !as_number(it))
            return it->usual ? lb_row_skips(r, "%s needs the attribute \"%s\"", name, it->name)
                             : lb_row_skips(r, "the attribute \"%s\" is no number", it->name);
        lb_append(listed, sizeof listed, "%s%s=%s", *listed ? " " : "", it->name, it->value);
    }
    for (size_t length; *formula; formula += length) {
        const attribute *it = attributes;
        length = *formula == '{' ? strcspn(formula, "}") + !!strchr(formula, '}')
                                 : strcspn(formula, "{");
        while (it < attributes + count && !(*formula == '{' && strlen(it->name) + 2 == length &&
                                            strncmp(it->name, formula + 1, length - 2) == 0))
            it++;
        if (it < attributes + count)
            lb_append(text, sizeof text, "(%s)", as_number(it));
        else
            lb_append(text, sizeof text, "%.*s", (int)length, formula);
    }
    if (!lb_op_define(&r->plan->arena, name, text, inputs, &op, r->error))
        return lb_row_skipped(r);
    *out = op;
    return (op->attributes = lb_arena_print(&r->plan->arena, "%s", listed)) ||
           lb_out_of_memory(r->error);
}

/* The first entry that fits is taken. An attribute that its formula does not use must be at its
 * default, since it would make another function. */
bool lb_vendor_op(lb_table_row *r, const lb_vendor_ops *data, const lb_vendor_call *call,
                  lb_vendor_entry *found) {
    static const char *const alignments[] = {"", "leading", "channels", "first", NULL};
    static const char *const inputs[] = {"x", "x1", "x2", "x3"};
    const lb_table *ops = &data->entries;
    lb_error why;
    bool counted = false;
    for (size_t i = 0; i < LB_COUNT(inputs); i++)
        if (lb_literal_get(call->attributes, inputs[i]))
            return lb_row_skips(r, "the attribute \"%s\" sets an input's values", inputs[i]);
    lb_error_set(&why, "lastbit has no %s with %d input%s", call->name, call->inputs,
                 lb_plural(call->inputs));
    for (size_t entry = 0; entry < ops->rows; entry++) {
        const char *name = lb_table_cell(ops, entry, "name");
        int operands = (int)strtol(lb_table_cell(ops, entry, "inputs"), NULL, 10);
        found->axes = lb_table_cell(ops, entry, "axes");
        if (strcasecmp(name, call->name) != 0 ||
            (call->inputs != operands && !(*found->axes && call->inputs == operands + 1)))
            continue;
        const char *formula = lb_table_cell(ops, entry, "formula");
        attribute attributes[MOST_ATTRIBUTES];
        int count =
            read_attributes(lb_table_cell(ops, entry, "attributes"), call->attributes, attributes);
        bool fits = is_for_types(lb_table_cell(ops, entry, "types"), call);
        if (!fits && !counted)
            lb_error_set(&why, "lastbit has no %s from %s to %s", name, lb_types[call->from].name,
                         lb_types[call->to].name);
        for (const attribute *it = attributes; fits && it < attributes + count; it++) {
            counted = true;
            if (!(fits = it->usual || is_mentioned(formula, it)))
                lb_error_set(&why, "%s has no %s \"%s\"", name, it->name, it->value);
        }
        if (fits)
            return check_known(r, &data->harmless, call, attributes, count, found->axes) &&
                   lb_name_find("way to line inputs up", lb_table_cell(ops, entry, "shapes"),
                                alignments, (int *)&found->alignment, r->error) &&
                   ((found->op = lb_op_named(formula)) ||
                    define(r, name, formula, operands, attributes, count, &found->op));
    }
    return lb_row_skips(r, "%s", why.message);
}
