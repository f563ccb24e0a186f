/* What the writers of a report's tables share. */
#ifndef LB_REPORTS_FILES_CELLS_H
#define LB_REPORTS_FILES_CELLS_H

#include <inttypes.h>

#include "engine/results/result.h"
#include "io/csv.h"

/* Writes the lines that one row of the run has in a table. */
typedef bool lb_row_writer(lb_csv_writer *csv, const lb_result *result, lb_error *error);

static inline void lb_key_cells(lb_csv_writer *csv, const lb_result *result) {
    lb_csv_text(csv, result->c->suite);
    lb_csv_text(csv, result->c->name);
    lb_csv_text(csv, result->row->kernel.label);
}

static inline void lb_count_cell(lb_csv_writer *csv, uint64_t count) {
    lb_csv_number(csv, "%" PRIu64, count);
}

static inline void lb_plain_cell(lb_csv_writer *csv, const char *text) {
    lb_csv_number(csv, "%s", text);
}

static inline void lb_mean_cell(lb_csv_writer *csv, const lb_sum *sum, uint64_t count) {
    lb_plain_cell(csv, lb_format_ulps(lb_ulps_near(count ? lb_sum_value(sum) / count : 0)).text);
}

static inline void lb_six_digit_cell(lb_csv_writer *csv, long double x) {
    lb_csv_number(csv, "%.6Lg", lb_six_digits(x));
}

#endif
