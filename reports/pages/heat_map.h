/* The page's own heat map of an op with two inputs. It fits any width, and needs no gnuplot. */
#ifndef LB_REPORTS_PAGES_HEAT_MAP_H
#define LB_REPORTS_PAGES_HEAT_MAP_H

#include "reports/pages/parts.h"

bool lb_has_heat_map(const lb_page *page, const lb_report_row *row);
/* As a template, which cases.js copies. */
void lb_page_print_heat_map(lb_page *page, const lb_report_row *row);

#endif
