/* A whole CSV file in memory, read by column name. */
#include <string.h>
#include <strings.h>

#include "core/names.h"
#include "core/plural.h"
#include "io/csv.h"
#include "io/utf8.h"

typedef struct {
    lb_table *table;
    const char *key;
    lb_csv_form form;
} reading;

/* A title has few cells. A line that sorting has moved above the header has most of the header's.
 */
static bool check_title(const lb_csv_form *form, const lb_csv_line *row, lb_error *error) {
    size_t filled = 0;
    for (size_t i = 0; i < row->count; i++)
        filled += *row->cells[i] != '\0';
    return form->columns == 1 || filled < (form->columns == 2 ? 2 : 3) ||
           2 * row->count <= form->columns || lb_fail(error, LB_ABOVE_THE_HEADER, form->header);
}

static bool keep_row(void *context, const lb_csv_line *row, lb_error *error) {
    const reading *r = context;
    lb_table *table = r->table;
    if (!r->form.header)
        return lb_fail(error, "no header with the column \"%s\"", r->key);
    if (row->number < r->form.header)
        return check_title(&r->form, row, error);
    size_t index = row->number == r->form.header ? 0 : ++table->rows;
    if (index == 0)
        table->columns = row->count;
    for (size_t i = table->columns; i < row->count; i++)
        if (*row->cells[i])
            return lb_fail(error, "%zu cell%s, but the header has %zu", row->count,
                           lb_plural(row->count), table->columns);
    const char **cells = lb_arena_alloc(&table->arena, table->columns, sizeof *cells);
    table->lines = lb_arena_grow(&table->arena, table->lines, index, sizeof *table->lines);
    if (!cells || !table->lines)
        return lb_out_of_memory(error);
    table->lines[index] = (lb_table_line){cells, row->number};
    table->delimiter = r->form.delimiter;
    for (size_t i = 0; i < table->columns; i++) { /* most cells repeat the one above */
        const char *text = i < row->count ? row->cells[i] : "",
                   *above = index > 1 ? table->lines[index - 1].cells[i] : "";
        if (!(cells[i] =
                  strcmp(text, above) == 0 ? above : lb_arena_print(&table->arena, "%s", text)))
            return lb_out_of_memory(error);
    }
    return true;
}

bool lb_table_read(lb_table *table, const char *folder, const char *name, const char *key,
                   lb_error *error) {
    *table = (lb_table){0};
    lb_path path;
    reading r = {.table = table, .key = key};
    return lb_path_join(&path, folder, name, error) &&
           lb_csv_find_header(path.text, (const char *[]){key, NULL}, &r.form, error) &&
           lb_csv_scan(path.text, &r.form, false, keep_row, &r, error) &&
           (table->columns || lb_fail(error, "%s is empty", path.text));
}

void lb_table_free(lb_table *table) {
    lb_arena_free(&table->arena);
    *table = (lb_table){0};
}

void lb_table_mend_utf8(lb_table *table) {
    for (size_t row = 1; row <= table->rows; row++)
        for (size_t i = 0; i < table->columns; i++)
            lb_mend_utf8((char *)table->lines[row].cells[i]);
}

int lb_table_column(const lb_table *table, const char *name) {
    for (size_t i = 0; i < table->columns; i++)
        if (strcasecmp(table->lines[0].cells[i], name) == 0)
            return (int)i;
    return -1;
}

bool lb_table_check_columns(const lb_table *table, const char *const *names, size_t required,
                            lb_error *error) {
    for (size_t k = 0; names[k]; k++) {
        int found = lb_table_column(table, names[k]);
        for (size_t i = 0; i < table->columns; i++) {
            const char *title = table->lines[0].cells[i];
            if ((int)i > found && strcasecmp(title, names[k]) == 0)
                return lb_fail(error, "the column \"%s\" stands twice", names[k]);
            if (found < 0 && lb_name_is_near(title, names[k]) &&
                lb_name_index_any_case(title, names) < 0)
                return lb_fail(error, "unknown column \"%.100s\" (did you mean \"%s\"?)", title,
                               names[k]);
        }
        if (found < 0 && k < required)
            return lb_fail(error, "the column \"%s\" is missing", names[k]);
    }
    return true;
}

const char *lb_table_cell(const lb_table *table, size_t row, const char *column) {
    int index = lb_table_column(table, column);
    return index < 0 ? "" : table->lines[row + 1].cells[index];
}

size_t lb_table_line_of(const lb_table *table, size_t row) {
    return table->lines[row + 1].number;
}
