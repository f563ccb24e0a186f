#include "ref/formulas/names.h"

#include <stdlib.h>
#include <string.h>

const char lb_void_derivative[] = "a derivative is NaN or 0";

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct lb_parameter *)a)->name.text,
                  ((const struct lb_parameter *)b)->name.text);
}

bool lb_list_parameters(const char *text, lb_parameters *list, lb_error *error) {
    list->count = 0;
    for (size_t length; text && *(text += strspn(text, " ")); text += length) {
        size_t name = strcspn(text, "= ");
        length = strcspn(text, " ");
        if (name == 0 || name + 1 >= length)
            return lb_fail(error, "a parameter is given as NAME=NUMBER, not \"%.*s\"", (int)length,
                           text);
        if (name > LB_MAX_WORD || length - name - 1 > LB_MAX_CONSTANT)
            return lb_fail(error,
                           "\"%.*s\" is past the limit of %d characters for a parameter's name, or "
                           "%d for its value",
                           (int)length, text, LB_MAX_WORD, LB_MAX_CONSTANT);
        if (list->count == LB_MAX_PARAMETERS)
            return lb_fail(error, "params is past the limit of %d parameters", LB_MAX_PARAMETERS);
        struct lb_parameter *it = &list->item[list->count++];
        *it = (struct lb_parameter){{""}, ""};
        memcpy(it->name.text, text, name);
        memcpy(it->value, text + name + 1, length - name - 1);
    }
    qsort(list->item, (size_t)list->count, sizeof *list->item, by_name);
    for (int i = 1; i < list->count; i++)
        if (by_name(&list->item[i - 1], &list->item[i]) == 0)
            return lb_fail(error, "the parameter %s is given twice", list->item[i].name.text);
    return true;
}
