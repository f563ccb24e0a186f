/* From the files and folders on the command line to a plan. */
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/exchange/case_table.h"
#include "engine/plan/select.h"
#include "io/file.h"
#include "io/shipped.h"
#include "io/utf8.h"
#include "tools/lastbit/commands.h"

#define SUFFIX ".lua"
#define TABLE_SUFFIX ".csv"

typedef struct loaded_suite {
    const struct loaded_suite *before;
    const char *name, *path;
} loaded_suite;

typedef struct {
    const lb_options *options;
    lb_plan *plan;
    const loaded_suite *last;
    bool shipped;
} loading;

static bool has_suffix(const char *name, const char *suffix) {
    const char *dot = strrchr(name, '.');
    return dot && dot > name && strcasecmp(dot, suffix) == 0;
}

static size_t stem_length(const char *name) {
    bool known = has_suffix(name, SUFFIX) || has_suffix(name, TABLE_SUFFIX);
    return known ? (size_t)(strrchr(name, '.') - name) : strlen(name);
}

static bool load_table(const loading *l, const char *path, const char *suite, lb_error *error) {
    lb_table_paths paths = {path, suite, l->options->dumps, lb_flag_text(l->options, "compare")};
    return lb_load_case_table(l->plan, &paths, error);
}

/* A suite is named by its file alone, so that reports do not depend on where it lies. */
static bool load_file(loading *l, const char *path, bool may_be_empty, lb_error *error) {
    const char *file = lb_base_name(path);
    loaded_suite *suite = lb_arena_alloc(&l->plan->arena, 1, sizeof *suite);
    if (!suite || !(suite->path = lb_arena_print(&l->plan->arena, "%s", path)) ||
        !(suite->name = lb_arena_print(&l->plan->arena, "%.*s", (int)stem_length(file), file)))
        return lb_out_of_memory(error);
    if (access(path, F_OK) != 0)
        return lb_fail_on_file(error, "read", path);
    if (!lb_check_utf8("the suite's file name", file, error))
        return false;
    for (const loaded_suite *other = l->last; other; other = other->before) {
        if (lb_same_file(other->path, path))
            return true;
        if (strcmp(other->name, suite->name) == 0)
            return lb_fail(error, "%s and %s would both be the suite \"%s\"; rename one",
                           other->path, path, suite->name);
    }
    suite->before = l->last;
    l->last = suite;
    size_t before = l->plan->count;
    if (l->options->dumps && !has_suffix(file, TABLE_SUFFIX))
        return lb_fail(error, "%s is no case table, so it has no dumps", path);
    return (has_suffix(file, TABLE_SUFFIX)
                ? load_table(l, path, suite->name, error)
                : lb_load_suite(l->plan, path, suite->name, l->options->defines,
                                l->options->define_count, error)) &&
           lb_set_origin(l->options, l->plan, before, l->shipped ? "" : "--suite",
                         l->shipped ? "" : path, error) &&
           (l->plan->count > before || may_be_empty ||
            lb_fail(error, "%s: it declares no case", path));
}

static int is_suite_file(const struct dirent *entry) {
    return entry->d_name[0] != '.' && has_suffix(entry->d_name, SUFFIX);
}

/* A file in a folder may be a module that the suites beside it require. */
static bool load_folder(loading *l, const char *folder, lb_error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_suite_file, alphasort);
    if (count < 0)
        return lb_fail_on_file(error, "read", folder);
    bool ok = count > 0 || lb_fail(error, "%s holds no " SUFFIX " suite", folder);
    for (int i = 0; i < count; i++) {
        lb_path path;
        ok = ok && lb_path_join(&path, folder, entries[i]->d_name, error) &&
             load_file(l, path.text, true, error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool read_selection(const lb_options *options, lb_plan *plan, lb_selection *selection,
                           lb_error *error) {
    int nightly = selection->nightly;
    lb_kernel *kernel = lb_arena_alloc(&plan->arena, 1, sizeof *kernel);
    if (!kernel)
        return lb_out_of_memory(error);
    selection->kernel = options->kernel || options->lib ? kernel : NULL;
    if (options->dumps && (selection->kernel || access(options->dumps, X_OK) != 0))
        return selection->kernel
                   ? lb_fail(error,
                             "--dumps holds the results, so it does not go with --kernel or --lib")
                   : lb_fail_on_file(error, "read", options->dumps);
    plan->seed = 1;
    bool ok = lb_flag_choice("level", options->level, (const char *[]){"quick", "nightly", NULL},
                             &nightly, error) &&
              lb_flag_integer("--seed", options->seed, 0, UINT64_MAX, &plan->seed, error) &&
              lb_read_term_flags(options, &selection->terms, error) &&
              lb_read_kernel_flags(options, &plan->arena, kernel, error);
    plan->nightly = selection->nightly = nightly;
    return ok;
}

/* All that one C function computes. The processor's rounding mode is not part of that. */
static lb_field_text function_of(const lb_case *c) {
    lb_params params = c->params;
    lb_field_text out = {""};
    params.rounding = LB_RINT;
    lb_field_text rest = lb_format_params(c->op, &params);
    lb_append(out.text, sizeof out.text, "%s in %s%s%s", c->op->name,
              lb_field_print(lb_param_fields, &params).text, *rest.text ? " with " : "", rest.text);
    return out;
}

/* A symbol does not say what it takes, and to call it with another type would show nothing. */
static bool check_one_function(const lb_plan *plan, const char *symbol, lb_error *error) {
    const lb_case *first = NULL;
    for (size_t i = 0; i < plan->count; i++) {
        const lb_case *c = plan->cases[i];
        if (c->rows->skip || c->form != LB_ACCEPTED) /* it will not be called */
            continue;
        first = first ? first : c;
        if (strcmp(function_of(first).text, function_of(c).text) != 0)
            return lb_fail(error,
                           "%s has one op and one type, but case \"%s\" is %s, and \"%s\" is %s; "
                           "select its cases, as with --filter 'asin/f32/*'",
                           symbol, first->name, function_of(first).text, c->name,
                           function_of(c).text);
    }
    return true;
}

bool lb_make_plan(const lb_options *options, lb_command command, lb_plan *plan, lb_error *error) {
    lb_selection selection = {.nightly = command == LB_LIST,
                              .calls_none = command != LB_RUN,
                              .filters = options->filters,
                              .filter_count = options->filter_count};
    lb_path shipped;
    loading l = {options, plan, NULL, options->word_count == 0};
    if (!read_selection(options, plan, &selection, error) ||
        (l.shipped &&
         !(lb_shipped_path("", &shipped, error) && load_folder(&l, shipped.text, error))))
        return false;
    for (size_t i = 0; i < options->word_count; i++) {
        struct stat status;
        bool is_folder = stat(options->words[i], &status) == 0 && S_ISDIR(status.st_mode);
        if (!(is_folder ? load_folder(&l, options->words[i], error)
                        : load_file(&l, options->words[i], false, error)))
            return false;
    }
    for (size_t i = 0; i < options->define_count && command != LB_EXPLAIN; i++)
        if (!options->defines[i].used)
            return lb_fail(error, "-D %s: no suite reads it with lb.param",
                           options->defines[i].key);
    return (command == LB_EXPLAIN || lb_check_term_flags(options, plan, error)) &&
           lb_plan_select(plan, &selection, error) &&
           (!options->lib || check_one_function(plan, options->symbol, error));
}
