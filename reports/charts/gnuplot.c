#include "reports/charts/gnuplot.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/child.h"

/* Returns a descriptor to read the commands from, or -1. The names are plain, so they need no
 * quoting. */
static int write_commands(const lb_charts *charts, size_t first) {
    int commands = memfd_create("commands", MFD_CLOEXEC);
    bool written = commands >= 0;
    for (size_t i = first; written && i < charts->count; i++)
        written = dprintf(commands, "load '%s.gp'\nset terminal unknown\nreset session\n",
                          charts->names[i]) > 0;
    if (written && lseek(commands, 0, SEEK_SET) == 0)
        return commands;
    if (commands >= 0)
        close(commands);
    return -1;
}

/* Saves each picture as it ends, and counts it in `next`. */
static bool save_pictures(const lb_charts *charts, FILE *pictures, size_t *next, lb_error *error) {
    char *line = NULL;
    size_t capacity = 0;
    lb_path path;
    FILE *svg = NULL;
    bool ok = true;
    while (ok && *next < charts->count && getline(&line, &capacity, pictures) > 0) {
        if (!svg && strncmp(line, "<?xml", strlen("<?xml")) == 0) {
            lb_file_name name = {""};
            lb_append(name.text, sizeof name.text, "%s.svg", charts->names[*next]);
            ok = lb_path_join(&path, charts->folder.text, name.text, error) &&
                 (svg = lb_file_create(path.text, error));
        }
        if (svg && fputs(line, svg) >= 0 && strncmp(line, "</svg>", strlen("</svg>")) == 0) {
            ok = lb_file_close(svg, path.text, error);
            svg = NULL;
            ++*next;
        }
    }
    free(line);
    if (svg) { /* gnuplot stopped in the middle of it */
        ok = lb_file_close(svg, path.text, error);
        unlink(path.text);
    }
    return ok;
}

static bool run_batch(const lb_charts *charts, size_t *next, lb_error *warning, lb_error *error) {
    int commands = write_commands(charts, *next), ends[2];
    if (commands < 0)
        return lb_fail_on_file(error, "start", "gnuplot");
    FILE *pictures = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    if (!pictures) {
        close(commands);
        return lb_fail_on_file(error, "start", "gnuplot");
    }
    lb_child child;
    bool started =
        lb_child_spawn(&child,
                       &(lb_program){(const char *[]){"gnuplot", "--default-settings", NULL},
                                     charts->folder.text, .input = commands, .output = ends[1]},
                       error);
    close(commands);
    close(ends[1]);
    bool ok = !started || save_pictures(charts, pictures, next, error);
    fclose(pictures);
    int status = lb_child_end(&child, INFINITY).status;
    if (!started) {
        lb_error_set(warning,
                     "cannot run gnuplot (%s), so there are no SVG charts. A report's page has its "
                     "error charts all the same. For the rest, install gnuplot",
                     error->message);
        *next = charts->count;
    } else if (*next < charts->count || status != 0) {
        lb_error_set(warning, "gnuplot could not draw every chart; its messages are above");
        ++*next;
    }
    return ok;
}

bool lb_run_gnuplot(const lb_charts *charts, lb_error *warning, lb_error *error) {
    /* In the C locale, which is cron's, gnuplot warns once for each chart. No kernel runs later. */
    if (setenv("LC_ALL", "C.UTF-8", 1) != 0)
        return lb_out_of_memory(error);
    for (size_t next = 0; next < charts->count;)
        if (!run_batch(charts, &next, warning, error))
            return false;
    return true;
}
