/* Numbers as spreadsheets write them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv.h"

#define DIGITS "0123456789"

/* If the digits before the decimal mark are in groups of three, takes out what is between them. */
static void ungroup(char *text, const char *mark) {
    char *out = text + (*text == '-');
    size_t lead = strspn(out, DIGITS), length = strlen(mark);
    if (lead < 1 || lead > 3 || *out == '0')
        return;
    out += lead;
    const char *end = out;
    while (strncmp(end, mark, length) == 0 && strspn(end + length, DIGITS) == 3)
        end += length + 3;
    if (*end && (!strchr(".,", *end) || *end == *mark))
        return;
    for (const char *at = out; at < end; at += length + 3, out += 3)
        memmove(out, at + length, 3);
    memmove(out, end, strlen(end) + 1);
}

bool lb_csv_tidy_number(char *text, char delimiter, bool is_count) {
    static const char *const spaces[] = {" ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"};
    char copy[64], *end;
    if (strlen(text) >= sizeof copy)
        return false;
    memcpy(copy, text, strlen(text) + 1);
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
        ungroup(copy, spaces[i]);

    /* A lone mark before three digits, as in "1,234", may be of either kind. Semicolons suggest a
     * decimal comma, and commas a decimal point; where the kind of number disagrees, it is refused.
     */
    const char *first = strpbrk(copy, ".,");
    bool lone = first && !strpbrk(first + 1, ".,"), comma = first && *first == ',';
    size_t before = strlen(copy);
    if (first && (!lone || (comma ? is_count || delimiter == ',' : is_count && delimiter != ',')))
        ungroup(copy, comma ? "," : ".");
    if (lone && comma && strlen(copy) < before && is_count != (delimiter == ','))
        return false;

    if (strchr(copy, ','))
        *strchr(copy, ',') = '.';
    if (isnan(strtold(copy, &end)) || *end || end == copy || strpbrk(copy, "xX"))
        return false;
    memcpy(text, copy, strlen(copy) + 1);
    return true;
}
