#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void lb_mend_cuts(char *text) {
    unsigned char *out = (unsigned char *)text;
    bool after_ascii = true;
    for (const unsigned char *at = out; *at;) {
        size_t whole = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 1, length = 1;
        bool ascii = *at < 0x80;
        while (length < whole && (at[length] & 0xc0) == 0x80)
            length++;
        if (length == whole)
            out = (unsigned char *)memmove(out, at, length) + length;
        else if (length == 1 && after_ascii)
            *out++ = '?';
        after_ascii = ascii;
        at += length;
    }
    *out = '\0';
}

void lb_error_set(lb_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    lb_mend_cuts(error->message);
}

void lb_error_prefix(lb_error *error, const char *format, ...) {
    lb_error place, cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place.message, sizeof place.message, format, arguments);
    va_end(arguments);
    lb_error_set(error, "%s: %s", place.message, cause.message);
}

/* Text that fits is left as it is, since it may be a path in any encoding. */
void lb_append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
    if (length > 0 && (size_t)length >= size - used)
        lb_mend_cuts(text + used);
}
