/* Numbers as spreadsheets write them. */
#include <stdlib.h>
#include <string.h>

#include "io/csv.h"

#define DIGITS "0123456789"

/* If the text is digits in groups of three, with one of `marks` between, takes the marks out. */
static bool ungroup(char *text, const char *marks) {
    size_t length = strspn(text, DIGITS);
    const char *at = text + length, mark = *at;
    if (length < 1 || length > 3 || *text == '0' || !mark || !strchr(marks, mark))
        return false;
    while (*at == mark && strspn(at + 1, DIGITS) == 3)
        at += 4;
    if (*at)
        return false;
    for (at = text + length; *at; at++)
        if (*at != mark)
            text[length++] = *at;
    text[length] = '\0';
    return true;
}

bool lb_csv_tidy_number(char *text, char delimiter, bool is_count) {
    char copy[64], *end;
    if (strlen(text) >= sizeof copy)
        return false;
    memcpy(copy, text, strlen(text) + 1);
    if (is_count)
        ungroup(copy, delimiter == ',' ? ",' " : ".,' ");
    else if (delimiter == ',' && ungroup(copy, ",")) /* "1,234" may be either of two numbers */
        return false;
    if (strchr(copy, ','))
        *strchr(copy, ',') = '.';
    long double value = strtold(copy, &end);
    if (*end || value != value || strpbrk(copy, "xX"))
        return false;
    memcpy(text, copy, strlen(copy) + 1);
    return true;
}
