/* What a report keeps of a failing row that has a band: its lines of maps.csv, and its call. */
#ifndef LB_REPORTS_FILES_FAILURES_H
#define LB_REPORTS_FILES_FAILURES_H

#include "reports/files/columns.h"
#include "reports/files/text.h"

/* For a cell in which no result fails, under half do, at least half, and all. */
#define LB_MAP_MARKS ".:o#"

extern const lb_column lb_maps_columns[];
lb_row_writer lb_maps_lines;

/* Within the report's folder; "" if it keeps none. */
lb_file_name lb_call_file(const lb_result *result);
lb_file_name lb_name_of_call(const char *suite, const char *name, const char *kernel);
bool lb_write_call(const char *folder, const lb_result *result, lb_error *error);

#endif
