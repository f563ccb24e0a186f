/* The files that ship with lastbit: its suites, and the data in their folder. */
#ifndef LB_IO_SHIPPED_H
#define LB_IO_SHIPPED_H

#include "io/file.h"

/* `name` is relative to that folder; "" gives the folder itself. */
bool lb_shipped_path(const char *name, lb_path *path, lb_error *error);
/* False unless the name is like those of lastbit's own libraries. */
bool lb_shipped_library(const char *name, lb_path *path);

#endif
