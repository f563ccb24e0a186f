/* A plain call is one in which a kernel has least to get wrong: it is flat, its length is a power
 * of two, and only its middle half counts. So it shows what an input's value alone leads to. */
#ifndef LB_ENGINE_RUN_PLAIN_H
#define LB_ENGINE_RUN_PLAIN_H

#include "engine/plan/chunks.h"
#include "engine/run/watch.h"

size_t lb_plain_length(const lb_case *c, const lb_kernel *kernel);

/* The results of plain calls on these inputs, which last until the next. Null if there are none.
 * The kernel may decline if `extra`. */
const void *lb_call_plainly(const lb_case *c, lb_watch *watch, const void *const *in, size_t count,
                            uint64_t position, bool extra);

#endif
