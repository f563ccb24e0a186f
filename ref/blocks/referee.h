/* The referee rules on the results of a quantizer or of dequantize. It reads the operands in short
 * runs, so it needs no memory for them. Positions are indices in an output. */
#ifndef LB_REF_BLOCKS_REFEREE_H
#define LB_REF_BLOCKS_REFEREE_H

#include "ref/blocks/loops.h"
#include "ref/blocks/tiles.h"

enum { LB_DATA, LB_SCALE }; /* a quantizer's outputs */

/* Up to LB_BLOCK elements of an input, or of a kernel's output. They last until the next are
 * fetched from that operand. */
typedef const void *lb_fetch(void *context, int operand, uint64_t first, size_t count);

typedef struct {
    lb_triples triples;
    lb_format format;
    lb_tiles tiles;
    lb_fetch *fetch;
    void *context;
    int64_t known; /* the last block whose contents were found; or -1 */
    lb_contents contents;
    unsigned refuted; /* a bit for each MX rule that a scale has broken; the caller clears it */
} lb_referee;

/* Turns to a call that has these inputs' shapes. The params must last. */
bool lb_referee_start(lb_referee *referee, const lb_params *params, const lb_shape *shape,
                      lb_fetch *fetch, void *context, lb_error *error);

/* Rules on up to LB_BLOCK results. `singly` leaves the vector loops out. */
void lb_referee_rule(lb_referee *referee, const lb_leeway *leeway, bool singly, int output,
                     uint64_t first, size_t count, uint8_t *rulings);

/* The result that was due. An element's is against the scale that is fetched. */
uint64_t lb_referee_due(lb_referee *referee, int output, uint64_t position);

/* Appends what a result comes from: its block, and that block's maximum and scale. */
void lb_referee_describe(lb_referee *referee, int output, uint64_t position, char *text,
                         size_t size);

/* The exact values of one input of a scaled product. The caller frees them. Null on an error. */
double *lb_dequantized(const lb_params *params, int input, const lb_shape *shape,
                       const void *const *data, lb_error *error);

#endif
