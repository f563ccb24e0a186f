/* The columns of a report's tables. Each is one entry in a list beside the function that writes the
 * table:
 *
 *     COLUMN("misrounded", COUNT, tally->count.misrounded, LB_ON_PAGE | LB_IN_JUNIT)
 *
 * Its parts are the name, the type, the cell's value in that function, and where else it is shown.
 * The header, the lines, the reading of numbers, the page's data and junit.xml follow from that. */
#ifndef LB_REPORTS_FILES_COLUMNS_H
#define LB_REPORTS_FILES_COLUMNS_H

#include <inttypes.h>

#include "engine/results/result.h"
#include "io/csv.h"

/* The types from TERM on are read as numbers, however a spreadsheet has rewritten them. */
typedef enum {
    LB_CELL_TEXT,
    LB_CELL_VALUES, /* bits or decimals, with spaces between them */
    LB_CELL_TRUTH,
    LB_CELL_TERM,   /* text, which may be a number */
    LB_CELL_NUMBER, /* no verdict rests on it, and it may be NaN */
    LB_CELL_ERROR,  /* these two must be numbers, or empty */
    LB_CELL_COUNT
} lb_cell_type;

enum { LB_ON_PAGE = 1, LB_IN_JUNIT = 2 };

/* A list of them ends with a null name. */
typedef struct {
    const char *name;
    lb_cell_type type;
    unsigned shown;
} lb_column;

void lb_put_text(lb_csv_writer *csv, lb_cell_type type, const char *text);
void lb_put_whole(lb_csv_writer *csv, lb_cell_type type, uint64_t number);

#define LB_DESCRIBE_COLUMN(name, type, value, shown) {name, LB_CELL_##type, shown},
#define LB_WRITE_CELL(name, type, value, shown)                                                    \
    _Generic((value), char *: lb_put_text, const char *: lb_put_text, uint64_t: lb_put_whole,      \
             int: lb_put_whole, bool: lb_put_whole)(lb_line_to, LB_CELL_##type, value);

/* A list's two uses: the initializer of an array of lb_column, and a statement. */
#define LB_COLUMNS(LIST)                                                                           \
    {                                                                                              \
        LIST(LB_DESCRIBE_COLUMN) {                                                                 \
            0                                                                                      \
        }                                                                                          \
    }
#define LB_WRITE_LINE(csv, LIST)                                                                   \
    do {                                                                                           \
        lb_csv_writer *lb_line_to = csv;                                                           \
        LIST(LB_WRITE_CELL) lb_csv_end_line(lb_line_to);                                           \
    } while (0)

/* Those by which a line belongs to the row of `result`. */
#define LB_KEY_COLUMNS(COLUMN)                                                                     \
    COLUMN("suite", TEXT, result->c->suite, 0)                                                     \
    COLUMN("case", TEXT, result->c->name, 0)                                                       \
    COLUMN("kernel", TEXT, result->row->kernel.label, 0)

/* Writes the header. */
bool lb_create_table(lb_csv_writer *csv, const char *folder, const char *name,
                     const lb_column *columns, lb_error *error);

/* Writes the lines that one row of the run has in a table. */
typedef bool lb_row_writer(lb_csv_writer *csv, const lb_result *result, lb_error *error);

typedef struct {
    char text[64];
} lb_numeral;

LB_PRINTF(1) lb_numeral lb_print_numeral(const char *format, ...);

/* With all the digits of a double. */
static inline lb_numeral lb_full_numeral(long double x) {
    return lb_print_numeral("%.17Lg", x);
}

static inline lb_numeral lb_short_numeral(long double x) {
    return lb_print_numeral("%.6Lg", lb_six_digits(x));
}

static inline lb_numeral lb_mean_numeral(const lb_sum *sum, uint64_t count) {
    return lb_print_numeral(
        "%s", lb_format_ulps(lb_ulps_near(count ? lb_sum_value(sum) / count : 0)).text);
}

#endif
