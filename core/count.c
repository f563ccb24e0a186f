#include "core/count.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EXPONENT = 1000 };

static bool add_digits(const char *text, size_t length, uint64_t *count) {
    for (size_t i = 0; i < length; i++)
        if (__builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, text[i] - '0', count))
            return false;
    return true;
}

const char *lb_read_count(const char *text, uint64_t *count) {
    static const char digits[] = "0123456789";
    size_t whole = strspn(text, digits);
    const char *fraction = text + whole + (text[whole] == '.');
    size_t places = strspn(fraction, digits);
    char *end = (char *)fraction + places;
    while (places && fraction[places - 1] == '0')
        places--;
    *count = 0;
    if (!whole || !add_digits(text, whole, count) || !add_digits(fraction, places, count))
        return NULL;
    bool is_power = *end == '^' && !places;
    unsigned long exponent = 0;
    if ((is_power || tolower((unsigned char)*end) == 'e') &&
        isdigit((unsigned char)end[1 + (end[1] == '+')]))
        exponent = strtoul(end + 1, &end, 10);
    else
        is_power = false;
    uint64_t base = is_power ? *count : 10;
    *count = is_power ? 1 : *count;
    if (exponent < places || exponent > MOST_EXPONENT)
        return NULL;
    for (; exponent > places; exponent--)
        if (__builtin_mul_overflow(*count, base, count))
            return NULL;
    return end;
}
