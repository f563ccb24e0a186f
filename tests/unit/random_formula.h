/* Seeded formulas, of every function and operator. */
#ifndef LB_TESTS_RANDOM_FORMULA_H
#define LB_TESTS_RANDOM_FORMULA_H

#include "core/error.h"
#include "core/random.h"
#include "ref/formulas/library.h"

#define ANY(seed, ...)                                                                             \
    ((const char *[]){__VA_ARGS__})[lb_draw_below(seed, LB_COUNT(((const char *[]){__VA_ARGS__})))]

/* NOLINTNEXTLINE(misc-no-recursion) */
static inline void write_formula(uint64_t *seed, int depth, int inputs, char *text, size_t size) {
    uint64_t form = depth ? 2 + lb_draw_below(seed, 8) : lb_draw_below(seed, 4) / 3;
    const lb_callable *f = lb_callables;
    size_t count = 0;
    while (lb_callables[count].name)
        count++;
    while (!f->name || *f->name == '_' || f->kind == LB_STEP_WHERE || f->over_rows)
        f = &lb_callables[lb_draw_below(seed, count)];
    if (form == 0) {
        lb_append(text, size, "%c", 'x' + lb_draw_between(seed, 0, inputs - 1));
    } else if (form == 1) {
        lb_append(text, size, "%s",
                  ANY(seed, "1", "2", "3", "0.5", "0.1", "1.702", "pi", "(-1)", "1e-3", "100"));
    } else {
        int parts = form < 6 ? 2 : form < 9 ? f->operands : 4;
        lb_append(text, size, "%s(", form < 6 ? "" : form < 9 ? f->name : "where");
        for (int i = 0; i < parts; i++) {
            lb_append(text, size, "%s",
                      !i                    ? ""
                      : form < 6            ? ANY(seed, " + ", " - ", "*", "/")
                      : form == 9 && i == 1 ? ANY(seed, " < ", " >= ")
                                            : ", ");
            write_formula(seed, i ? lb_draw_between(seed, 0, depth - 1) : depth - 1, inputs, text,
                          size);
        }
        lb_append(text, size, ")%s",
                  lb_draw(seed) % 12 ? "" : ANY(seed, "^2", "^3", "^-1", "^1.5"));
    }
}

#endif
