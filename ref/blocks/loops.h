/* The vector loops. They pass only results that are the nearest to their exact value, or the one
 * that the mode gives, and leave every other to rules.h. */
#ifndef LB_REF_BLOCKS_LOOPS_H
#define LB_REF_BLOCKS_LOOPS_H

#include "ref/blocks/rules.h"
#include "ref/exact/answer.h"

/* For up to LB_BLOCK results: x or the element, its scale times D, and the result. The padding
 * keeps them from lying 4 KB apart. */
typedef struct {
    _Alignas(64) double given[LB_BLOCK + 40];
    double scale[LB_BLOCK + 40], got[LB_BLOCK + 40];
} lb_triples;

/* They set each ruling to LB_CALLED_RIGHT or, for now, LB_CALLED_WRONG. */
void lb_screen_elements(const lb_format *format, const lb_triples *triples, size_t count,
                        uint8_t *rulings);
void lb_screen_products(const lb_format *format, const lb_triples *triples, size_t count,
                        uint8_t *rulings);

/* Raises the magnitudes in `most` to those of some elements along a row. The first element lies
 * `skipped` places into the first block. */
void lb_raise_maxima(const lb_type_info *type, const void *x, size_t count, size_t skipped,
                     size_t wide, uint32_t *most);

#endif
