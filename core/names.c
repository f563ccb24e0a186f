#include "core/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST = 64, NEAR = 2, SHORT_LIST = 20, SPELLINGS = 1 + LB_COUNT(lb_types[0].aliases) };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits that turn one word into the other: insert, delete, replace, or swap two neighbours. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            size_t best =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

bool lb_name_is_near(const char *a, const char *b) {
    const char *rest = a;
    for (const char *at = b; *at; at++)
        rest += tolower((unsigned char)*rest) == *at;
    return edit_distance(a, b) <= NEAR || (!*rest && 2 * strlen(a) >= strlen(b));
}

int lb_name_index(const char *name, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return -1;
}

/* A near miss has a slip for every three letters at most, or is the start of a name. Of equally
 * near ones, a name of the same length wins, since swapped letters are the commonest slip. */
static bool unknown(const char *what, const char *name, const char *const *names, lb_error *error) {
    const char *nearest = NULL;
    size_t length = strlen(name), best = length < 3 ? 2 : 2 * least(NEAR, length / 3) + 1,
           count = 0;
    for (; names[count]; count++) {
        bool starts = length >= 3 && 2 * length >= strlen(names[count]) &&
                      strncasecmp(name, names[count], length) == 0;
        size_t cost = least(2 * edit_distance(name, names[count]), starts ? 1 : SIZE_MAX);
        if (cost < best || (nearest && cost == best && strlen(names[count]) == length &&
                            strlen(nearest) != length)) {
            best = cost;
            nearest = names[count];
        }
    }
    lb_error_set(error, "unknown %s \"%.100s\"", what, name);
    if (nearest)
        lb_append(error->message, sizeof error->message, " (did you mean \"%s\"?)", nearest);
    for (size_t i = 0; !nearest && count <= SHORT_LIST && i < count; i++)
        lb_append(error->message, sizeof error->message, "%s%s", i ? ", " : "; choose from ",
                  names[i]);
    return false;
}

int lb_name_index_any_case(const char *name, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (strcasecmp(name, names[i]) == 0)
            return i;
    return -1;
}

bool lb_name_find(const char *what, const char *name, const char *const *names, int *index,
                  lb_error *error) {
    *index = lb_name_index(name, names);
    return *index >= 0 || unknown(what, name, names, error);
}

bool lb_has_stray_zero(const char *number) {
    number += strspn(number, " +-");
    return *number == '0' && isdigit((unsigned char)number[1]);
}

bool lb_type_find(const char *name, lb_type *type, lb_error *error) {
    const char *names[LB_TYPE_COUNT * SPELLINGS + 1];
    size_t count = 0;
    static const char *const prefixes[] = {"np.", "numpy.", "torch.", "ml_dtypes.", "DT_", "ACL_"};
    const char *bare = name;
    for (size_t i = 0; i < LB_COUNT(prefixes); i++)
        bare += strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
    for (int id = 0; id < LB_TYPE_COUNT; id++) {
        for (int i = 0; i < SPELLINGS; i++) {
            const char *spelling = i ? lb_types[id].aliases[i - 1] : lb_types[id].name;
            if (!spelling)
                break;
            if (strcasecmp(bare, spelling) == 0) {
                *type = (lb_type)id;
                return true;
            }
            names[count++] = spelling;
        }
    }
    names[count] = NULL;
    return unknown("type", name, names, error);
}

lb_type_list lb_type_names(lb_type_set set) {
    lb_type_list list = {""};
    for (int id = 0; id < LB_TYPE_COUNT; id++)
        if (lb_type_in((lb_type)id, set))
            lb_append(list.text, sizeof list.text, "%s%s", *list.text ? " " : "",
                      lb_types[id].name);
    return list;
}
