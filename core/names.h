/* Looks up the names that users type, and suggests the nearest when there is none. */
#ifndef LB_CORE_NAMES_H
#define LB_CORE_NAMES_H

#include "core/error.h"
#include "core/type.h"

/* Lists of names end with a null. */
int lb_name_index(const char *name, const char *const *names); /* -1 if absent */
int lb_name_index_any_case(const char *name, const char *const *names);

/* Whether `a` is `b` with a slip or two of the finger, or with up to half of it left out. */
bool lb_name_is_near(const char *a, const char *b);

/* Fails with: unknown WHAT "name" (did you mean "nearest"?). */
bool lb_name_find(const char *what, const char *name, const char *const *names, int *index,
                  lb_error *error);

/* In a list, the "001" of "0,001" is more likely the rest of a number with a decimal comma. */
bool lb_has_stray_zero(const char *number);
#define LB_STRAY_ZERO                                                                              \
    "\"%.40s\" is ambiguous with its leading zero; write decimals with a point, as in 0.001"

/* Takes aliases too, in any letter case. */
bool lb_type_find(const char *name, lb_type *type, lb_error *error);

typedef struct {
    char text[256];
} lb_type_list;

lb_type_list lb_type_names(lb_type_set set);

#endif
