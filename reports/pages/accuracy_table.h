/* The accuracy table on the page. */
#ifndef LB_REPORTS_PAGES_ACCURACY_TABLE_H
#define LB_REPORTS_PAGES_ACCURACY_TABLE_H

#include "reports/findings/accuracy.h"
#include "reports/pages/parts.h"

void lb_page_print_accuracy(const lb_page *page, const lb_accuracy *table);

#endif
