#include "io/utf8.h"

#include <string.h>
#include <unistr.h>

bool lb_check_utf8(const char *what, const char *text, lb_error *error) {
    const uint8_t *bad = u8_check((const uint8_t *)text, strlen(text));
    return !bad || lb_fail(error, "%s is not UTF-8: after \"%.*s\" it has the byte 0x%02x", what,
                           (int)((const char *)bad - text), text, *bad);
}

void lb_mend_utf8(char *text) {
    const uint8_t *end = (const uint8_t *)text + strlen(text);
    for (uint8_t *at = (uint8_t *)text; (at = (uint8_t *)u8_check(at, (size_t)(end - at)));)
        *at = '?';
}
