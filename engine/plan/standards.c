#include "engine/plan/standards.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <strings.h>

#include "core/names.h"
#include "io/shipped.h"

#define FOLDER "data/standards"
#define GAPS " ," /* between the names in a cell */

struct lb_standard {
    const char *name;
    lb_table table; /* its arena is the plan's */
    const struct lb_standard *before;
};

bool lb_shipped_standards(lb_plan *plan, const char *const **names, lb_error *error) {
    lb_path folder;
    struct dirent **entries;
    if (!lb_shipped_path(FOLDER, &folder, error))
        return false;
    int count = scandir(folder.text, &entries, NULL, alphasort);
    if (count < 0)
        return lb_fail_on_file(error, "read", folder.text);
    const char **list = lb_arena_alloc(&plan->arena, (size_t)count + 1, sizeof *list),
               **next = list;
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name, *suffix = strstr(file, ".csv");
        if (list && suffix && !suffix[strlen(".csv")] &&
            !(*next++ = lb_arena_print(&plan->arena, "%.*s", (int)(suffix - file), file)))
            list = NULL;
        free(entries[i]);
    }
    free(entries);
    return (*names = list) || lb_out_of_memory(error);
}

/* Whether a cell has this among its words. */
static bool lists(const char *cell, const char *word) {
    for (const char *at = cell; *(at += strspn(at, GAPS)); at += strcspn(at, GAPS))
        if (strcspn(at, GAPS) == strlen(word) && strncasecmp(at, word, strlen(word)) == 0)
            return true;
    return false;
}

/* A misspelt name would leave its line unused, and its inputs with no bound. */
static bool check_names(const lb_table *table, size_t row, lb_arena *arena, lb_error *error) {
    static const char *const columns[] = {"op", "type"};
    for (size_t i = 0; i < LB_COUNT(columns); i++) {
        for (const char *at = lb_table_cell(table, row, columns[i]); *(at += strspn(at, GAPS));
             at += strcspn(at, GAPS)) {
            char word[64] = "";
            const lb_op *op;
            lb_append(word, sizeof word, "%.*s", (int)strcspn(at, GAPS), at);
            if (strcmp(word, "*") != 0 && (i ? !lb_type_find(word, &(lb_type){0}, error)
                                             : !lb_op_find(arena, word, &op, error)))
                return false;
        }
    }
    return true;
}

/* Such a line makes no region, so its bound would be lost. */
static bool check_region(const lb_table *table, size_t row, lb_error *error) {
    bool has_op = *lb_table_cell(table, row, "op"),
         compares = *lb_table_cell(table, row, "compare");
    for (int key = 0; key < LB_UNIT && (!has_op || compares); key++)
        if (*lb_table_cell(table, row, lb_region_keys[key]))
            return lb_fail(error,
                           has_op ? "%s and compare need a line each"
                                  : "%s needs an op on its line; * is every op",
                           lb_region_keys[key]);
    return !has_op || !*lb_table_cell(table, row, "unit") ||
           *lb_table_cell(table, row, "max_ulp") ||
           lb_fail(error, "unit is what max_ulp counts, and the line has none");
}

/* A column of another name might hold a condition or a bound. */
static bool check_columns(const lb_table *table, lb_error *error) {
    static const char *const columns[] = {
        "op",     "type", "where",    "max_ulp", "max_abs", "max_rel", "any",      "strict",
        "rounds", "unit", "contract", "compare", "note",    "source",  "standard", NULL};
    if (!lb_table_check_columns(table, columns, 2, error))
        return false;
    for (size_t i = 0; i < table->columns; i++) {
        const char *title = table->lines[0].cells[i];
        if (*title && lb_name_index_any_case(title, columns) < 0)
            return lb_name_find("column", title, columns, &(int){0}, error);
    }
    return true;
}

/* Keeps the lines of one standard. */
static bool choose(lb_table *table, const char *chosen, lb_error *error) {
    const char *first = table->rows ? lb_table_cell(table, 0, "standard") : "";
    size_t kept = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const char *name = lb_table_cell(table, row, "standard");
        if (!chosen && strcasecmp(name, first) != 0)
            return lb_fail(error, "it has several standards; name one after a colon, as in FILE:%s",
                           first);
        if (!chosen || strcasecmp(name, chosen) == 0)
            table->lines[++kept] = table->lines[row + 1];
    }
    table->rows = kept;
    return kept || lb_fail(error, "it has no lines%s", chosen ? " for that standard" : "");
}

static bool find_shipped(lb_plan *plan, const char *name, lb_path *path, lb_error *error) {
    const char *const *shipped = NULL;
    lb_path file = {""};
    lb_append(file.text, sizeof file.text, FOLDER "/%s.csv", name);
    return lb_shipped_standards(plan, &shipped, error) &&
           lb_name_find("standard", name, shipped, &(int){0}, error) &&
           lb_shipped_path(file.text, path, error);
}

static bool read_table(lb_plan *plan, const char *name, lb_table *table, lb_error *error) {
    const char *colon = strchr(lb_base_name(name), ':');
    lb_path path = {""};
    lb_append(path.text, sizeof path.text, "%.*s", colon ? (int)(colon - name) : INT_MAX, name);
    if (!strpbrk(name, "./") && !find_shipped(plan, name, &path, error))
        return false;
    if (!lb_table_read(table, "", path.text, "op", error))
        return false;
    if (!check_columns(table, error) || !choose(table, colon ? colon + 1 : NULL, error))
        return lb_fail_in(error, "%s", path.text);
    for (size_t row = 0; row < table->rows; row++)
        if (!check_names(table, row, &plan->arena, error) || !check_region(table, row, error))
            return lb_fail_in(error, "%s:%zu", path.text, lb_table_line_of(table, row));
    return true;
}

bool lb_standard_table(lb_plan *plan, const char *name, const lb_table **table, lb_error *error) {
    for (const struct lb_standard *it = plan->standards; it; it = it->before)
        if (strcmp(it->name, name) == 0)
            return *table = &it->table, true;
    struct lb_standard *it = lb_arena_alloc(&plan->arena, 1, sizeof *it);
    if (!it)
        return lb_out_of_memory(error);
    *it = (struct lb_standard){.name = name, .before = plan->standards};
    bool ok = read_table(plan, name, &it->table, error);
    lb_arena_adopt(&plan->arena, &it->table.arena);
    plan->standards = ok ? it : plan->standards;
    *table = &it->table;
    return ok;
}

typedef struct {
    char spec[2 * LB_MAX_SPEC], note[LB_MAX_NAME];
    const char *unit;
    bool found, passed_over; /* some line is for the op; some names it, but not for such a case */
    const lb_params *params;
} gathering;

static bool has_type(const char *cell, lb_type type) {
    bool has = !*cell || lists(cell, "*") || lists(cell, lb_types[type].name);
    for (const char *const *alias = lb_types[type].aliases;
         alias < lb_types[type].aliases + LB_COUNT(lb_types[type].aliases) && *alias; alias++)
        has |= lists(cell, *alias);
    return has;
}

static bool add_region(const lb_table *table, size_t row, gathering *it, lb_error *error) {
    const char *unit =
        *lb_table_cell(table, row, "unit") ? lb_table_cell(table, row, "unit") : it->unit;
    for (int k = 0; k < LB_REGION_KEYS; k++) {
        int key = (k + LB_WHERE) % LB_REGION_KEYS;
        char value[LB_MAX_SPEC + 2] = "";
        lb_append(value, sizeof value, "%s",
                  key != LB_UNIT ? lb_table_cell(table, row, lb_region_keys[key])
                  : *lb_table_cell(table, row, "max_ulp") ? unit
                                                          : "");
        if (key < LB_BOUNDS && table->delimiter != ',')
            lb_csv_tidy_number(value, table->delimiter, false);
        for (char *at = value; key > LB_WHERE && *at; at++)
            *at = (char)tolower((unsigned char)*at);
        if (strpbrk(value, ";|"))
            return lb_fail(error, "%s has a \"%c\", which no bound or condition has",
                           lb_region_keys[key], *strpbrk(value, ";|"));
        if (*value)
            lb_add_to_region(it->spec, sizeof it->spec, lb_region_keys[key], value);
    }
    lb_end_region(it->spec, sizeof it->spec);
    lb_spec spec;
    return lb_parse_spec(it->spec, &spec, error) && lb_bind_spec(&spec, it->params, true, error);
}

/* A line with no op holds what goes with every op. */
static bool add_line(const lb_table *table, size_t row, lb_terms *terms, gathering *it,
                     lb_error *error) {
    const char *note = lb_table_cell(table, row, "note"),
               *compare = lb_table_cell(table, row, "compare");
    bool general = !*lb_table_cell(table, row, "op");
    if (*note && !strstr(it->note, note))
        lb_append(it->note, sizeof it->note, "%s%s", *it->note ? "; " : "", note);
    if (general && *lb_table_cell(table, row, "unit"))
        it->unit = lb_table_cell(table, row, "unit");
    it->found |= !general;
    if (*compare && terms->has_compare && strcmp(compare, lb_method_names[terms->compare]) != 0)
        return lb_fail(error, "the line compares by %s, and so cannot by %s too", compare,
                       lb_method_names[terms->compare]);
    return lb_parse_contract(lb_table_cell(table, row, "contract"), &terms->contract, error) &&
           (*compare ? lb_term_parse("compare", compare, terms, error)
                     : general || add_region(table, row, it, error));
}

/* A line that names its ops is not for mixed types, a directed mode, saturation or parameters. */
static bool is_plain(const lb_case *c) {
    return lb_has_one_type(&c->params, c->op->inputs) && !c->params.rounding &&
           !c->op->attributes && (!c->params.sat || lb_op_converts(c->op));
}

/* Adds the lines that have no op, or else those for the case's op. */
static bool add_lines(const lb_table *table, const lb_case *c, bool general, lb_terms *terms,
                      gathering *it, lb_error *error) {
    for (size_t row = 0; row < table->rows; row++) {
        const char *ops = lb_table_cell(table, row, "op");
        bool named = !general && lists(ops, c->op->name), applies = general ? !*ops
                                                                    : lists(ops, "*")
                                                                        ? lb_op_computes(c->op)
                                                                        : named && is_plain(c);
        if (!has_type(lb_table_cell(table, row, "type"), c->params.to))
            continue;
        it->passed_over |= named && !applies;
        if (applies && !add_line(table, row, terms, it, error))
            return lb_fail_in(error, "%s:%zu", terms->standard, lb_table_line_of(table, row));
    }
    return true;
}

bool lb_apply_standard(lb_plan *plan, const lb_case *c, lb_terms *terms, const char **skip,
                       lb_error *error) {
    const lb_table *table = NULL;
    gathering it = {.unit = "", .params = &c->params};
    bool plain = is_plain(c);
    if (!lb_standard_table(plan, terms->standard, &table, error) ||
        !add_lines(table, c, true, terms, &it, error) ||
        !add_lines(table, c, false, terms, &it, error))
        return false;
    const char *name = terms->standard = lb_base_name(terms->standard);
    if (!it.found || it.passed_over ||
        (lb_is_truth(&lb_types[c->params.to]) && strstr(it.spec, "max_")))
        return (*skip = lb_arena_print(
                    &plan->arena, "%s has no terms for %s in %s%s%s", name, c->op->name,
                    lb_field_print(lb_param_fields, &c->params).text, plain ? "" : " with ",
                    plain ? "" : lb_format_params(c->op, &c->params).text)) ||
               lb_out_of_memory(error);
    if (strlen(it.spec) > 1 && it.spec[strlen(it.spec) - 2] != ';')
        it.spec[strlen(it.spec) - 1] = '\0';
    terms->has_spec = *it.spec;
    terms->spec = lb_arena_print(&plan->arena, "%s", it.spec);
    const char *remark = terms->remark ? terms->remark : "";
    terms->remark = !*it.note ? remark
                              : lb_arena_print(&plan->arena, "%s%s%s: %s", remark,
                                               *remark ? "; " : "", name, it.note);
    return (terms->spec && terms->remark) || lb_out_of_memory(error);
}
