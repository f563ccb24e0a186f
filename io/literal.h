/* Python literals, as .npy headers and the vendor's case tables hold them. Nothing is evaluated. */
#ifndef LB_IO_LITERAL_H
#define LB_IO_LITERAL_H

#include "core/arena.h"
#include "core/tensor.h"

enum { LB_MAX_LITERAL_DEPTH = 16 };

/* A tuple, a list or a dict is its items; a dict's are keys and values in turn. Anything else is
 * its text: a string without its quotes, a number, None, or what float(...) holds. */
typedef struct lb_literal {
    const char *text; /* null if it has items */
    struct lb_literal *items;
    size_t count;
} lb_literal;

/* Empty text is an empty list. */
bool lb_literal_parse(lb_arena *arena, const char *text, lb_literal *out, lb_error *error);

/* Null if the dict has no such key. Of a repeated key the last counts, as in Python. */
const lb_literal *lb_literal_get(const lb_literal *dict, const char *key);
bool lb_literal_is(const lb_literal *literal, const char *text); /* in any letter case */
bool lb_literal_shape(const lb_literal *literal, lb_shape *shape, lb_error *error);

/* "17x31" or "scalar", as lb_format_shape writes it. */
bool lb_parse_shape(const char *text, lb_shape *shape, lb_error *error);

#endif
