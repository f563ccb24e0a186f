#include "reports/script.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/type.h"
#include "engine/random.h"

enum { LONGEST_STEM = 70 };

bool lb_script_open(lb_script *script, lb_charts *charts, const char *name, int width, int height,
                    lb_error *error) {
    const char *kept = lb_arena_print(&charts->arena, "%s", name);
    const char *file = lb_arena_print(&charts->arena, "%s.gp", name);
    const char **names = lb_arena_grow(&charts->arena, charts->names, charts->count, sizeof *names);
    if (!kept || !file || !names)
        return lb_out_of_memory(error);
    charts->names = names;
    names[charts->count++] = kept;
    if (!lb_path_join(&script->path, charts->folder.text, file, error) ||
        !(script->out = lb_file_create(script->path.text, error)))
        return false;
    fprintf(script->out,
            "# To redraw: gnuplot FILE.gp > FILE.svg\n"
            "set encoding utf8\n"
            "set terminal svg size %d,%d font 'DejaVu Sans,12' noenhanced background 'white'\n"
            "set border 3 linecolor '#555555'\n"
            "set tics nomirror out scale 0.6\n"
            "set style line 100 linecolor '#e2e2e2' linewidth 1\n",
            width, height);
    return true;
}

bool lb_script_close(lb_script *script, lb_error *error) {
    return lb_file_close(script->out, script->path.text, error);
}

lb_file_name lb_chart_name(const lb_charts *charts, size_t row, bool with_kernel,
                           const char *kind) {
    lb_file_name name = {""};
    const char *columns[] = {"case", with_kernel ? "kernel" : ""};
    uint64_t hash = lb_hash_text(0, lb_table_cell(&charts->summary, row, "suite"));
    size_t length = 0;
    for (size_t i = 0; i < LB_COUNT(columns); i++) {
        const char *text = lb_table_cell(&charts->summary, row, columns[i]);
        hash = lb_hash_text(hash, text);
        for (size_t at = 0; at <= strlen(text) && length < LONGEST_STEM; at++) {
            if (isalnum((unsigned char)text[at]))
                name.text[length++] = (char)tolower((unsigned char)text[at]);
            else if (length && name.text[length - 1] != '-')
                name.text[length++] = '-';
        }
    }
    lb_append(name.text, sizeof name.text, "%s-%010llx", kind, (unsigned long long)(hash >> 24));
    return name;
}

/* The length of the UTF-8 character here, or 0 if it is not one that XML allows. */
static size_t character_length(const unsigned char *at) {
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    size_t length = *at < 0x80 ? 1 : *at < 0xc0 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    uint32_t code = length == 1 ? *at : *at & (0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if (at[i] >> 6 != 2)
            return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    bool allowed = code >= least[length] && code != 0x7f && code <= 0x10ffff && *at < 0xf8 &&
                   code >> 11 != 0x1b && code >> 1 != 0x7fff;
    return allowed ? length : 0;
}

/* Backticks run a shell even inside quotes, so all but the plainest bytes are octal escapes. */
static void print_escaped(FILE *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = character_length(at);
        bool ends_cdata = *at == ']' && at[1] == ']' && at[2] == '>';
        if (length == 0 || ends_cdata) {
            fputs(ends_cdata ? "] " : "?", out);
            at++;
        }
        for (; length && !ends_cdata; length--, at++)
            fprintf(out, isalpha(*at) || strchr(" /.,:=-", *at) ? "%c" : "\\%03o", *at);
    }
}

void lb_script_text(FILE *out, const char *format, ...) {
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fputc('"', out);
    print_escaped(out, text);
    fputc('"', out);
}

void lb_script_title(FILE *out, const lb_charts *charts, size_t row, bool with_kernel,
                     const char *second_line) {
    const char *kernel = lb_table_cell(&charts->summary, row, "kernel");
    lb_script_text(out, "%.70s%s%.30s%s%s", lb_table_cell(&charts->summary, row, "case"),
                   with_kernel ? "  [" : "", with_kernel ? kernel : "", with_kernel ? "]" : "",
                   with_kernel && strncmp(kernel, "3510", 4) == 0 ? "  (CPU model)" : "");
    fputs(".\"\\n\".", out);
    lb_script_text(out, "%s", second_line);
}

double lb_chart_number(const lb_table *table, size_t row, const char *column) {
    return fmin(strtod(lb_table_cell(table, row, column), NULL), 1e100);
}

double lb_chart_budget(const lb_charts *charts, size_t row) {
    bool in_ulp = isdigit((unsigned char)*lb_table_cell(&charts->summary, row, "budget"));
    return in_ulp ? lb_chart_number(&charts->summary, row, "budget") : -1;
}

const char *lb_chart_colour(size_t index) {
    static const char *const colours[] = {"#1f6fb2", "#e08a00", "#2a9d5c",
                                          "#8e5bb5", "#6b4a2f", "#d55fa0"};
    return colours[index % LB_COUNT(colours)];
}
