/* The round trip for a device elsewhere: a folder of calls goes out, and comes back with results.
 * docs/devices.md describes the folder. */
#ifndef LB_ENGINE_EXCHANGE_EXPORT_H
#define LB_ENGINE_EXCHANGE_EXPORT_H

#include "engine/plan/plan.h"

enum { LB_EXPORT_FORMAT = 1 };

/* Each has three columns: its file, NAME_shape and NAME_crc32. Those of the inputs after the second
 * are written only where there are any. An op with several outputs has a line for each. */
static inline const char *lb_export_name(int operand) {
    return operand >= LB_OUT ? "golden" : lb_operand_names[operand];
}

typedef struct {
    size_t calls, left_out; /* cases about buffers and pointers cannot travel as files */
    size_t skipped;         /* lines of a table that lastbit cannot judge */
} lb_export_counts;

/* The folder must be new or empty. The manifest is written last, so half an export has none. */
bool lb_export(const lb_plan *plan, const char *folder, lb_export_counts *counts, lb_error *error);

#endif
