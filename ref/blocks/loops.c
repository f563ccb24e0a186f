#include "ref/blocks/loops.h"

#include <math.h>

typedef struct {
    lb_grid grid;
    double top;
    bool to_even;
    double up, down; /* else a larger fraction takes a positive size up; and a negative one */
} rounding;

LB_VECTORIZED(void, screen_elements, (by, in, count, rulings), rounding by,
              const lb_triples *restrict in, size_t count, uint8_t *restrict rulings) {
    for (size_t i = 0; i < count; i++) {
        double x = in->given[i], scale = in->scale[i], z = x / scale;
        double size = lb_smaller(fabs(z), by.top), per_one = lb_units_per_one(by.grid, size);
        double units = size * per_one, whole = rint(units);
        if (!by.to_even) {
            whole -= whole > units ? 1 : 0;
            whole += units - whole > (z < 0 ? by.down : by.up) ? 1 : 0;
        }
        bool is_plain = (fabs(z) < INFINITY) & (fabs(scale) < INFINITY);
        rulings[i] = !(is_plain & (copysign(whole, z) == in->got[i] * per_one));
    }
}

void lb_screen_elements(const lb_format *format, const lb_triples *triples, size_t count,
                        uint8_t *rulings) {
    const lb_mode mode = format->params->mode;
    const double otherwise = mode == LB_ROUND ? nextafter(0.5, 0) : 1;
    const lb_grid whole_numbers = {256, INFINITY, 256, 0};
    if (format->data->traits & LB_TAPERED)
        memset(rulings, LB_CALLED_WRONG, count);
    else
        screen_elements(
            (rounding){format->data->kind == LB_FLOAT ? lb_grid_of(format->data) : whole_numbers,
                       format->top, mode == LB_RINT, mode == LB_CEIL ? 0 : otherwise,
                       mode == LB_FLOOR ? 0 : otherwise},
            triples, count, rulings);
}

LB_VECTORIZED(void, screen_products, (grid, in, count, rulings), lb_grid grid,
              const lb_triples *restrict in, size_t count, uint8_t *restrict rulings) {
    for (size_t i = 0; i < count; i++) {
        double z = in->given[i] * in->scale[i], per_one = lb_units_per_one(grid, z);
        rulings[i] = !((fabs(z) < grid.huge) & (rint(z * per_one) == in->got[i] * per_one));
    }
}

void lb_screen_products(const lb_format *format, const lb_triples *triples, size_t count,
                        uint8_t *rulings) {
    screen_products(lb_grid_of(format->wide), triples, count, rulings);
}

#define RAISE(word)                                                                                \
    const word __attribute__((may_alias)) *restrict in = x;                                        \
    const word size = (word)(type->sign - 1);                                                      \
    for (size_t i = 0; i < count && wide == 1; i++)                                                \
        most[i] = (word)(in[i] & size) > most[i] ? (word)(in[i] & size) : most[i];                 \
    for (size_t i = 0, end = wide - skipped; i < count && wide > 1; end += wide, most++) {         \
        word top = (word)*most;                                                                    \
        for (size_t stop = end < count ? end : count; i < stop; i++)                               \
            top = (word)(in[i] & size) > top ? (word)(in[i] & size) : top;                         \
        *most = top;                                                                               \
    }

LB_VECTORIZED(void, raise_maxima, (type, x, count, skipped, wide, most), const lb_type_info *type,
              const void *x, size_t count, size_t skipped, size_t wide, uint32_t *restrict most) {
    if (type->size == sizeof(uint16_t)) {
        RAISE(uint16_t)
    } else {
        RAISE(uint32_t)
    }
}

void lb_raise_maxima(const lb_type_info *type, const void *x, size_t count, size_t skipped,
                     size_t wide, uint32_t *most) {
    raise_maxima(type, x, count, skipped, wide, most);
}
