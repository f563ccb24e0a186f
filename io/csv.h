/* CSV files, on libcsv.
 *
 * A text cell that a spreadsheet would take for a formula is written with an apostrophe in front,
 * and read back without it. */
#ifndef LB_IO_CSV_H
#define LB_IO_CSV_H

#include "core/arena.h"
#include "io/file.h"

typedef struct {
    FILE *file;
    lb_path path;
    bool row_started;
} lb_csv_writer;

/* `header` is the column names, with commas between them. */
bool lb_csv_create(lb_csv_writer *csv, const char *folder, const char *name, const char *header,
                   lb_error *error);
void lb_csv_text(lb_csv_writer *csv, const char *text);
/* For numbers and bits, which may begin with a minus sign. */
LB_PRINTF(2) void lb_csv_number(lb_csv_writer *csv, const char *format, ...);
void lb_csv_end_row(lb_csv_writer *csv);
/* Reports any failed write. */
bool lb_csv_close(lb_csv_writer *csv, lb_error *error);

/* Whether a text cell gets the apostrophe. */
bool lb_csv_needs_guard(const char *text);

/* A whole file, whose first row names the columns. */
typedef struct {
    lb_arena arena;
    const char **cells;
    size_t columns, rows; /* the header is not among the rows */
} lb_table;

/* The caller frees the table even on failure. */
bool lb_table_read(lb_table *table, const char *folder, const char *name, lb_error *error);
void lb_table_free(lb_table *table);

/* "" if there is no such column. */
const char *lb_table_cell(const lb_table *table, size_t row, const char *column);

#endif
