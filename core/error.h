/* The one way to fail: return false, with a message for the user in an lb_error. Nothing here
 * leaves part of a UTF-8 character where it cuts a message short. */
#ifndef LB_CORE_ERROR_H
#define LB_CORE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#define LB_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    char message[2048];
} lb_error;

LB_PRINTF(2) void lb_error_set(lb_error *error, const char *format, ...);
/* Puts the place in front of the cause that is already there: "place: cause". */
LB_PRINTF(2) void lb_error_prefix(lb_error *error, const char *format, ...);

/* Macros, so that compilers and analysers see the `false`. */
#define lb_fail(...) (lb_error_set(__VA_ARGS__), false)
#define lb_fail_in(...) (lb_error_prefix(__VA_ARGS__), false)
#define lb_out_of_memory(error) lb_fail(error, "out of memory")

/* printf counts bytes, so "%.40s" or a full buffer may leave the start of a UTF-8 character. That
 * is taken out. One byte amid ASCII may be a letter of another encoding, and is shown as "?". */
void lb_mend_cuts(char *text);

/* Appends to the string in `text`, and cuts it short rather than overflow. */
LB_PRINTF(3) void lb_append(char *text, size_t size, const char *format, ...);

#endif
