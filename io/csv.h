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
    bool line_started;
} lb_csv_writer;

/* `header` is the column names, with commas between them; or null for the caller to write. */
bool lb_csv_create(lb_csv_writer *csv, const char *folder, const char *name, const char *header,
                   lb_error *error);
void lb_csv_text(lb_csv_writer *csv, const char *text);
void lb_csv_texts(lb_csv_writer *csv, const char *const *texts, size_t count);
/* For numbers and bits, which may begin with a minus sign. */
LB_PRINTF(2) void lb_csv_number(lb_csv_writer *csv, const char *format, ...);
void lb_csv_end_line(lb_csv_writer *csv);
/* Reports any failed write. */
bool lb_csv_close(lb_csv_writer *csv, lb_error *error);

/* Whether a text cell gets the apostrophe. */
bool lb_csv_needs_guard(const char *text);

#define LB_BOM "\xef\xbb\xbf"
#define LB_ZERO_BYTE "a zero byte; save the file as UTF-8 text"

enum { LB_MAX_COLUMNS = 4096, LB_MAX_LINE_BYTES = 1 << 20 };

/* How a file is cut into cells. lb_csv_find_header works it out. */
typedef struct {
    char delimiter;  /* a space stands for any run of spaces and tabs */
    bool plain;      /* a file of values: "#" starts a comment, and spaces may split the columns */
    size_t header;   /* its line; 0 if there is none */
    size_t columns;  /* of the header, or else of the first line that may be data; 0 if unknown */
    bool in_comment; /* the header is */
} lb_csv_form;

typedef struct {
    const char *const *cells;
    size_t count;
    size_t number;       /* of its first line, from 1 */
    bool comment, tight; /* the cells are what follows a "#"; no space came after that */
} lb_csv_line;

typedef bool lb_csv_line_function(void *context, const lb_csv_line *row, lb_error *error);

/* Visits the lines that are not blank. A `glance` reads only the file's start, and forgives faults:
 * of a line with too many cells, it gives the first. */
bool lb_csv_scan(const char *path, const lb_csv_form *form, bool glance,
                 lb_csv_line_function *visit, void *context, lb_error *error);

/* The header is a line with one of `names`, which end with a null. The caller sets form->plain. */
bool lb_csv_find_header(const char *path, const char *const *names, lb_csv_form *form,
                        lb_error *error);
/* -1 if the line has none of the names. */
int lb_csv_column(const lb_csv_line *header, const char *const *names);

/* The number of cells, less the empty ones at the end; at least 1. */
size_t lb_csv_filled(const lb_csv_line *row);

/* Whether a cell could be a value, even a garbled or a missing one, and so is no title. */
bool lb_csv_may_be_value(const char *cell);

#define LB_ABOVE_THE_HEADER                                                                        \
    "this line may be data, but it is above the header at line %zu; move it, or remove it"

/* Rewrites a cell with a decimal comma, or its digits in groups, as C reads numbers.
 * False, with the cell left alone, if it is not plainly one number. */
bool lb_csv_tidy_number(char *text, char delimiter, bool is_count);

typedef struct {
    const char **cells;
    size_t number;
} lb_table_line;

typedef struct {
    lb_arena arena;
    lb_table_line
        *lines; /* the header, then the rows; a cell may share its text with the one above */
    size_t columns, rows;
    char delimiter;
} lb_table;

/* `key` is a column that the header must have. The caller frees the table even on failure. */
bool lb_table_read(lb_table *table, const char *folder, const char *name, const char *key,
                   lb_error *error);
void lb_table_free(lb_table *table);
/* For files that lastbit wrote, which must open even if a name in them is not UTF-8. */
void lb_table_mend_utf8(lb_table *table);
size_t lb_table_line_of(const lb_table *table, size_t row);

/* Of these columns, the first `required` must be there. It also refuses one that stands twice, and
 * a column that is nearly the name of an absent one. */
bool lb_table_check_columns(const lb_table *table, const char *const *names, size_t required,
                            lb_error *error);
int lb_table_column(const lb_table *table, const char *name); /* -1 if absent */
/* "" if there is no such column. */
const char *lb_table_cell(const lb_table *table, size_t row, const char *column);

#endif
