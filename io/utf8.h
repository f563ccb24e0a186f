/* Names must be UTF-8, since CSV, XML and HTML files carry them. */
#ifndef LB_IO_UTF8_H
#define LB_IO_UTF8_H

#include "core/error.h"

/* Fails with a message that calls the text `what`, and names the first bad byte. */
bool lb_check_utf8(const char *what, const char *text, lb_error *error);

/* For text that cannot be refused, such as a kernel's message: each bad byte becomes "?". */
void lb_mend_utf8(char *text);

#endif
