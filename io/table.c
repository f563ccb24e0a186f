/* A whole CSV file in memory, read by column name. */
#include <string.h>
#include <strings.h>

#include "io/csv.h"

typedef struct {
    lb_table *table;
    const char *key;
} reading;

static bool keep_row(void *context, const lb_csv_row *row, lb_error *error) {
    lb_table *table = ((reading *)context)->table;
    if (!row->header)
        return lb_fail(error, "no header with the column \"%s\"", ((reading *)context)->key);
    size_t index = row->number == row->header ? 0 : ++table->rows;
    if (index == 0)
        table->columns = row->count;
    for (size_t i = table->columns; i < row->count; i++)
        if (*row->cells[i])
            return lb_fail(error, "%zu cells, but the header has %zu", row->count, table->columns);
    const char **cells = lb_arena_alloc(&table->arena, table->columns, sizeof *cells);
    table->lines = lb_arena_grow(&table->arena, table->lines, index, sizeof *table->lines);
    if (!cells || !table->lines)
        return lb_out_of_memory(error);
    table->lines[index] = (lb_table_line){cells, row->number};
    table->delimiter = row->delimiter;
    for (size_t i = 0; i < table->columns; i++)
        if (!(cells[i] = i < row->count ? lb_arena_print(&table->arena, "%s", row->cells[i]) : ""))
            return lb_out_of_memory(error);
    return true;
}

bool lb_table_read(lb_table *table, const char *folder, const char *name, const char *key,
                   lb_error *error) {
    *table = (lb_table){0};
    lb_path path;
    return lb_path_join(&path, folder, name, error) &&
           lb_csv_scan(path.text, (const char *[]){key, NULL}, keep_row, &(reading){table, key},
                       error) &&
           (table->columns || lb_fail(error, "%s is empty", path.text));
}

void lb_table_free(lb_table *table) {
    lb_arena_free(&table->arena);
    *table = (lb_table){0};
}

int lb_table_column(const lb_table *table, const char *name) {
    for (size_t i = 0; i < table->columns; i++)
        if (strcasecmp(table->lines[0].cells[i], name) == 0)
            return (int)i;
    return -1;
}

const char *lb_table_cell(const lb_table *table, size_t row, const char *column) {
    int index = lb_table_column(table, column);
    return index < 0 ? "" : table->lines[row + 1].cells[index];
}

size_t lb_table_line_of(const lb_table *table, size_t row) {
    return table->lines[row + 1].number;
}
