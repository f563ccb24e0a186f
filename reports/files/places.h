/* The tables that say where among its inputs a row's errors and failures lie. */
#ifndef LB_REPORTS_FILES_PLACES_H
#define LB_REPORTS_FILES_PLACES_H

#include "reports/files/columns.h"

extern const lb_column lb_profile_columns[], lb_regions_columns[], lb_ranges_columns[],
    lb_heat_columns[], lb_y_slices_columns[];
lb_row_writer lb_profile_lines, lb_regions_lines, lb_ranges_lines, lb_heat_lines, lb_y_slices_lines;

#endif
