#include "engine/ops/families.h"

#include <stdlib.h>

#include "core/count.h"
#include "core/names.h"
#include "io/literal.h"

static bool add_length(const char *text, struct lb_lengths *list, lb_error *error) {
    uint64_t length;
    const char *end = lb_read_count(text, &length);
    if (!*text)
        return lb_fail(error, "a length is missing; write them with no space, as in k=64,4096");
    if (lb_has_stray_zero(text))
        return lb_fail(error, "\"%.40s\" has a leading zero; a comma parts two lengths", text);
    if (!end || *end || length < 1 || length > 1 << LB_MAX_TENSOR_LOG2)
        return lb_fail(error, "a length is a whole number from 1 to 2^%d, not \"%.40s\"",
                       LB_MAX_TENSOR_LOG2, text);
    int at = 0;
    while (at < list->count && list->length[at] < (int32_t)length)
        at++;
    if (at < list->count && list->length[at] == (int32_t)length)
        return true;
    if (list->count == LB_MOST_SIZES)
        return lb_fail(error, "it is past the limit of %d lengths", LB_MOST_SIZES);
    memmove(list->length + at + 1, list->length + at,
            (size_t)(list->count++ - at) * sizeof *list->length);
    list->length[at] = (int32_t)length;
    return true;
}

static bool read_size(const char *name, char *value, lb_sizes *sizes, lb_error *error) {
    bool is_lead = name[1];
    struct lb_lengths *list = &sizes->letter[*name - 'a'];
    if (is_lead ? sizes->has_lead : list->count > 0)
        return lb_fail(error, "it is given twice");
    *(is_lead ? &sizes->has_lead : &sizes->has_letters) = true;
    if (is_lead)
        return lb_parse_shape(value, &sizes->lead, error) &&
               (lb_shape_count(&sizes->lead) ||
                lb_fail(error, "an axis is empty, so there is nothing to judge"));
    for (const char *item; (item = strsep(&value, ","));)
        if (!add_length(item, list, error))
            return false;
    return true;
}

bool lb_parse_sizes(const char *text, const char *signature, lb_sizes *sizes, lb_error *error) {
    char *list = strdupa(text ? text : "");
    *sizes = (lb_sizes){0};
    for (char *rest, *value = strtok_r(list, " \t\r\n", &rest); value;
         value = strtok_r(NULL, " \t\r\n", &rest)) {
        const char *name = strsep(&value, "=");
        if (!value)
            return lb_fail(error, "sizes: \"%.40s\" is not like k=64,4096 or lead=2x3", name);
        if (strcmp(name, "lead") != 0 &&
            (*name < 'a' || *name > 'z' || name[1] || !strchr(signature, *name)))
            return lb_fail(error, "sizes: \"%.40s\" is neither lead nor a letter of %s", name,
                           signature);
        if (!read_size(name, value, sizes, error))
            return lb_fail_in(error, "sizes: %s", name);
    }
    return true;
}

bool lb_parse_families(const char *text, const char *const *names, unsigned *set, lb_error *error) {
    char *list = strdupa(text ? text : "");
    *set = text ? 0 : ~0U;
    int family;
    for (char *rest, *name = strtok_r(list, ", \t\r\n", &rest); name;
         name = strtok_r(NULL, ", \t\r\n", &rest)) {
        if (!lb_name_find("family", name, names, &family, error))
            return false;
        *set |= 1U << family;
    }
    return *set || lb_fail(error, "families names none");
}
