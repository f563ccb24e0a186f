#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void lb_error_set(lb_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void lb_error_prefix(lb_error *error, const char *format, ...) {
    lb_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    lb_append(error->message, sizeof error->message, ": %s", cause.message);
}

void lb_append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
