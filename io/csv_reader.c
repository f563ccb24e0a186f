/* Reads the CSV files that lastbit writes. */
#include <csv.h>
#include <string.h>

#include "io/csv.h"

typedef struct {
    lb_table *table;
    size_t count; /* cells so far */
    const char *problem;
} reading;

static void on_cell(void *text, size_t length, void *context) {
    reading *r = context;
    if (r->problem)
        return;
    char *copy = lb_arena_alloc(&r->table->arena, length + 1, 1);
    const char **cells = lb_arena_grow(&r->table->arena, r->table->cells, r->count, sizeof *cells);
    if (!copy || !cells) {
        r->problem = "out of memory";
        return;
    }
    if (length)
        memcpy(copy, text, length);
    r->table->cells = cells;
    cells[r->count++] = copy + (*copy == '\'' && lb_csv_needs_guard(copy + 1));
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    reading *r = context;
    if (r->table->columns == 0)
        r->table->columns = r->count;
    else if (r->count == (r->table->rows + 2) * r->table->columns)
        r->table->rows += !r->problem;
    else if (!r->problem)
        r->problem = "it does not have as many cells as the header";
}

static void parse(FILE *file, struct csv_parser *parser, reading *r) {
    char buffer[1 << 16];
    bool parsed = true;
    for (size_t size; parsed && !r->problem && (size = fread(buffer, 1, sizeof buffer, file));)
        parsed = csv_parse(parser, buffer, size, on_cell, on_row, r) == size;
    if (!r->problem && (!parsed || csv_fini(parser, on_cell, on_row, r) != 0))
        r->problem = csv_strerror(csv_error(parser));
}

bool lb_table_read(lb_table *table, const char *folder, const char *name, lb_error *error) {
    *table = (lb_table){0};
    lb_path path;
    struct csv_parser parser;
    if (!lb_path_join(&path, folder, name, error))
        return false;
    FILE *file = fopen(path.text, "re");
    if (!file)
        return lb_fail_on_file(error, "read", path.text);
    reading r = {.table = table};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    parse(file, &parser, &r);
    csv_free(&parser);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return lb_fail_on_file(error, "read", path.text);
    return !r.problem || lb_fail(error, "%s: row %zu: %s", path.text, table->rows + 2, r.problem);
}

void lb_table_free(lb_table *table) {
    lb_arena_free(&table->arena);
    *table = (lb_table){0};
}

const char *lb_table_cell(const lb_table *table, size_t row, const char *column) {
    for (size_t i = 0; i < table->columns; i++)
        if (strcmp(table->cells[i], column) == 0)
            return table->cells[(row + 1) * table->columns + i];
    return "";
}
