/* The rows and charts that index.html carries for its script. */
#ifndef LB_REPORTS_PAGES_PAGE_DATA_H
#define LB_REPORTS_PAGES_PAGE_DATA_H

#include "reports/findings/outcome.h"

typedef struct {
    FILE *out;
    const lb_report *report;
    lb_outcome outcome;
    long embedded; /* bytes of charts so far */
} lb_page;

bool lb_page_has_chart(const lb_page *page, const char *name);
/* An img element. The first 8 MiB of charts go into the page, so that it can be sent alone. The
 * rest are links to charts/, so that it stays quick. */
bool lb_page_print_chart(lb_page *page, const char *name, const char *title, lb_error *error);

bool lb_page_print_data(lb_page *page, lb_error *error);

#endif
