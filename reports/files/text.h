/* Users' text, printed so that it stays text. What is not valid UTF-8, or is a control character
 * that the format cannot hold, is replaced. */
#ifndef LB_REPORTS_FILES_TEXT_H
#define LB_REPORTS_FILES_TEXT_H

#include <stdio.h>

#include "core/error.h"

typedef struct {
    char text[128];
} lb_file_name;

/* Letters and digits of the case and the kernel, `kind`, and a hash that keeps it unique. */
lb_file_name lb_safe_name(const char *suite, const char *name, const char *kernel,
                          const char *kind);

/* For a terminal. */
void lb_print_text(FILE *out, const char *text);
/* For HTML and XML, in an element or in a quoted attribute. `format` is printed as it is, but for
 * each %s, which takes a text, each %u, which takes a text for a URL, and each %z, a size_t. */
void lb_print_markup(FILE *out, const char *format, ...);
/* A JSON string that is safe inside a script element. */
void lb_print_json(FILE *out, const char *text);
/* A gnuplot string. */
LB_PRINTF(2) void lb_script_text(FILE *out, const char *format, ...);

#endif
