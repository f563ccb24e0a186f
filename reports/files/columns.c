#include "reports/files/columns.h"

#include <stdarg.h>

void lb_put_text(lb_csv_writer *csv, lb_cell_type type, const char *text) {
    if (type == LB_CELL_TEXT || type == LB_CELL_TERM)
        lb_csv_text(csv, text);
    else
        lb_csv_number(csv, "%s", text);
}

void lb_put_whole(lb_csv_writer *csv, lb_cell_type type, uint64_t number) {
    if (type == LB_CELL_TRUTH)
        lb_csv_text(csv, number ? "true" : "false");
    else
        lb_csv_number(csv, "%" PRIu64, number);
}

bool lb_create_table(lb_csv_writer *csv, const char *folder, const char *name,
                     const lb_column *columns, lb_error *error) {
    char header[2000] = "";
    for (const lb_column *it = columns; it->name; it++)
        lb_append(header, sizeof header, "%s%s", it == columns ? "" : ",", it->name);
    return lb_csv_create(csv, folder, name, header, error);
}

lb_numeral lb_print_numeral(const char *format, ...) {
    lb_numeral out;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out.text, sizeof out.text, format, arguments);
    va_end(arguments);
    return out;
}
