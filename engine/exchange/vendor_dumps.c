#include "engine/exchange/vendor_dumps.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "engine/inputs/files.h"
#include "engine/kernels/dump.h"

/* The one file whose path starts so, and then matches the pattern; null if there is none. */
static bool find(lb_table_row *r, const char *start, const char *pattern, const char **path) {
    char escaped[2 * PATH_MAX + 64] = "";
    glob_t found = {0};
    for (size_t used = 0; *start && used + 64 < sizeof escaped; start++) {
        escaped[used++] = strchr("*?[{\\", *start) ? '\\' : *start;
        if (strchr("*?[{\\", *start))
            escaped[used++] = *start;
    }
    lb_append(escaped, sizeof escaped, "%s.{bin,npy,pt}", pattern);
    int status = glob(escaped, GLOB_BRACE, NULL, &found);
    *path = status == 0 ? lb_arena_print(&r->plan->arena, "%s", found.gl_pathv[0]) : NULL;
    bool ok = status == GLOB_NOMATCH || *path || lb_out_of_memory(r->error);
    if (*path &&
        found.gl_pathc > 1 + (strcmp(strrchr(found.gl_pathv[found.gl_pathc - 1], '.'), ".pt") == 0))
        ok = lb_fail(r->error, "%s and %s both hold one tensor; remove one", *path,
                     found.gl_pathv[1]);
    else if (*path && strcmp(strrchr(*path, '.'), ".pt") == 0)
        ok = lb_fail(r->error, "%s is a pickle, which lastbit never opens; dump as bin or npy",
                     lb_base_name(*path));
    globfree(&found);
    return ok;
}

static void add_row(lb_case *c, int output, const char *path, const char *label) {
    c->rows[c->row_count] = (lb_row){.kernel = lb_dump_kernel((lb_file_choice){.path = path}),
                                     .terms = *lb_terms_for(c, output),
                                     .output = output};
    c->rows[c->row_count].kernel.optional = true;
    c->rows[c->row_count++].kernel.label = label;
}

/* A golden's name has its type, which may be wider than the output's: golden_0_float32__shape_8. */
static bool add_golden(lb_table_row *r, const char *start, int output, lb_case *c) {
    const char *path;
    char type[32] = "", pattern[32] = "";
    lb_append(pattern, sizeof pattern, "/golden_%d_*", output);
    if (!find(r, start, pattern, &path))
        return false;
    if (!path)
        return true;
    const char *name = lb_base_name(path) + strlen("golden_0_"), *end = strstr(name, "__shape");
    lb_append(type, sizeof type, "%.*s", (int)((end ? end : strrchr(name, '.')) - name), name);
    if (!lb_type_find(type, &c->params.out[output], r->error))
        return lb_row_skipped(r);
    c->params.to = *c->params.out;
    if (!lb_op_takes(c->op, &c->params, LB_OUT + output, r->error))
        return lb_row_skipped(r);
    add_row(c, output, path, "golden");
    return true;
}

static bool read_input(lb_table_row *r, const char *start, const char *pattern,
                       lb_gen_source *source, lb_input *input) {
    const char *path;
    const lb_array_file *file;
    lb_shape flat = lb_vector_shape(lb_shape_count(input->shape));
    if (!find(r, start, pattern, &path))
        return false;
    return (path || lb_fail(r->error, "the folder has its results, but not its input %d",
                            source->operand)) &&
           (file = lb_open_input(source, (lb_file_choice){.path = path}, r->error)) &&
           (input->gen = lb_gen_file(source, file, &flat, r->error));
}

bool lb_row_dumps(lb_table_row *r, const char *folder, lb_case *c) {
    static const char *const builds[] = {"dyn", "cst", "bin"};
    const char *prefix = lb_table_cell(r->table, r->row, "dump_file_prefix"), *path;
    size_t outputs = (size_t)c->op->outputs;
    lb_path start, replay;
    r->fault = LB_BAD_DUMP;
    if (!lb_path_join(&start, folder, *prefix ? prefix : c->name, r->error) ||
        !lb_path_join(&replay, folder, c->name, r->error))
        return false;
    if (!(c->rows = lb_arena_alloc(&r->plan->arena, LB_COUNT(builds) * outputs, sizeof *c->rows)))
        return lb_out_of_memory(r->error);
    for (size_t i = 0; i < LB_COUNT(builds) * outputs; i++) {
        const char *build = builds[i % LB_COUNT(builds)];
        int output = (int)(i / LB_COUNT(builds));
        char pattern[32] = "";
        lb_append(pattern, sizeof pattern, "_%s_output_%d", build, output);
        if (!find(r, start.text, pattern, &path))
            return false;
        if (path)
            add_row(c, output, path, build);
    }
    /* A golden must not stand in for the result that a run has lost. */
    if (!find(r, start.text, "_dyn_input_0", &path))
        return false;
    bool replays = c->row_count == 0 && !path;
    for (int i = 0; replays && i < c->op->outputs; i++)
        if (!add_golden(r, replay.text, i, c))
            return false;
    if (c->row_count == 0)
        return lb_fail(r->error, path ? "the folder has its inputs, but no results for it"
                                      : "the folder has no results for it; if it was not to run, "
                                        "leave it out with --filter or is_enabled");
    for (const lb_row *row = c->rows, *end = row + c->row_count; row < end; row++) {
        size_t found = 0;
        for (const lb_row *other = c->rows; other < end; other++)
            found += lb_same_kernel(row, other);
        if (found < outputs)
            return lb_fail(r->error, "the folder has only %zu of its %zu outputs from %s", found,
                           outputs, row->kernel.label);
    }
    lb_gen_source *sources = lb_case_sources(r->plan, c);
    for (int i = 0; sources && i < c->op->inputs; i++) {
        char pattern[32] = "";
        lb_append(pattern, sizeof pattern, replays ? "/input_%d_*" : "_dyn_input_%d", i);
        if (!read_input(r, replays ? replay.text : start.text, pattern, &sources[i], &c->input[i]))
            return false;
    }
    return sources || lb_out_of_memory(r->error);
}
