#include "io/literal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/count.h"

#define SPACE " \t\r\n"

typedef struct {
    lb_arena *arena;
    const char *at;
    lb_error *error;
} parser;

static char peek(parser *p) {
    p->at += strspn(p->at, SPACE);
    return *p->at;
}

static bool expected(parser *p, const char *what) {
    if (*p->at)
        return lb_fail(p->error, "expected %s at \"%.20s\"", what, p->at);
    return lb_fail(p->error, "expected %s at the end", what);
}

static bool take_text(parser *p, size_t length, size_t quotes, lb_literal *out) {
    out->text = lb_arena_print(p->arena, "%.*s", (int)length, p->at + quotes);
    p->at += length + 2 * quotes;
    return out->text || lb_out_of_memory(p->error);
}

static bool parse_word(parser *p, lb_literal *out) {
    char first = peek(p);
    if (first == '\'' || first == '"') {
        const char *end = strchr(p->at + 1, first);
        return end ? take_text(p, (size_t)(end - p->at) - 1, 1, out)
                   : expected(p, "a closing quote");
    }
    size_t length = 0;
    while (isalnum((unsigned char)p->at[length]) ||
           (p->at[length] && strchr("+-._", p->at[length])))
        length++;
    return length ? take_text(p, length, 0, out) : expected(p, "a value");
}

/* float('inf') and -float('inf') are spellings of numbers. */
static bool parse_atom(parser *p, lb_literal *out) {
    if (!parse_word(p, out) || !out->text)
        return false;
    bool negated = strcmp(out->text, "-float") == 0;
    if (peek(p) != '(' || strcmp(out->text + negated, "float") != 0)
        return true;
    p->at++;
    if (!parse_word(p, out) || (peek(p) != ')' && !expected(p, "\")\"")))
        return false;
    p->at++;
    if (negated)
        out->text = *out->text == '-' ? out->text + 1 : lb_arena_print(p->arena, "-%s", out->text);
    return out->text || lb_out_of_memory(p->error);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most LB_MAX_LITERAL_DEPTH deep */
static bool parse(parser *p, int depth, lb_literal *out) {
    *out = (lb_literal){0};
    char open = peek(p), close = open == '(' ? ')' : open == '[' ? ']' : '}';
    if (open != '(' && open != '[' && open != '{')
        return parse_atom(p, out);
    if (depth == LB_MAX_LITERAL_DEPTH)
        return lb_fail(p->error, "past the limit of %d levels of brackets", LB_MAX_LITERAL_DEPTH);
    for (p->at++; peek(p) != close;) {
        out->items = lb_arena_grow(p->arena, out->items, out->count, sizeof *out->items);
        if (!out->items)
            return lb_out_of_memory(p->error);
        if (!parse(p, depth + 1, &out->items[out->count++]))
            return false;
        bool after_key = open == '{' && out->count % 2;
        if (peek(p) == (after_key ? ':' : ','))
            p->at++;
        else if (after_key || peek(p) != close)
            return expected(p, after_key ? "\":\"" : "a comma or a closing bracket");
    }
    p->at++;
    return true;
}

bool lb_literal_parse(lb_arena *arena, const char *text, lb_literal *out, lb_error *error) {
    parser p = {arena, text, error};
    *out = (lb_literal){0};
    return !peek(&p) || (parse(&p, 0, out) && (!peek(&p) || expected(&p, "nothing more")));
}

bool lb_literal_is(const lb_literal *literal, const char *text) {
    return literal && literal->text && strcasecmp(literal->text, text) == 0;
}

const lb_literal *lb_literal_get(const lb_literal *dict, const char *key) {
    const lb_literal *value = NULL;
    for (size_t i = 0; i + 1 < dict->count; i += 2)
        if (lb_literal_is(&dict->items[i], key))
            value = &dict->items[i + 1];
    return value;
}

/* Returns what follows the extent, or null. */
static const char *add_extent(const char *text, lb_shape *shape) {
    uint64_t extent;
    if (!text || shape->rank == LB_MAX_RANK || !(text = lb_read_count(text, &extent)) ||
        extent > INT64_MAX)
        return NULL;
    shape->extent[shape->rank++] = (int64_t)extent;
    return text;
}

static bool check_shape(bool well_formed, const lb_shape *shape, lb_error *error) {
    if (!well_formed)
        return lb_fail(error, "a shape is at most %d whole numbers, none negative", LB_MAX_RANK);
    return lb_shape_count(shape) >= 0 ||
           lb_fail(error, "a shape is past the limit of 2^58 elements");
}

bool lb_literal_shape(const lb_literal *literal, lb_shape *shape, lb_error *error) {
    bool ok = literal && !literal->text;
    *shape = (lb_shape){0};
    for (size_t i = 0; ok && i < literal->count; i++) {
        const char *rest = add_extent(literal->items[i].text, shape);
        ok = rest && !strpbrk(literal->items[i].text, ".eE^") &&
             (!*rest || strcmp(rest, "L") == 0); /* as Python 2 wrote it */
    }
    return check_shape(ok, shape, error);
}

bool lb_parse_shape(const char *text, lb_shape *shape, lb_error *error) {
    *shape = (lb_shape){0};
    if (strcmp(text, "scalar") == 0)
        return true;
    for (text = add_extent(text, shape); text && *text == 'x';)
        text = add_extent(text + 1, shape);
    return check_shape(text && !*text, shape, error);
}
