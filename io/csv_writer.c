#include <csv.h>
#include <stdarg.h>
#include <string.h>

#include "io/csv.h"

bool lb_csv_create(lb_csv_writer *csv, const char *folder, const char *name, const char *header,
                   lb_error *error) {
    csv->line_started = false;
    if (!lb_path_join(&csv->path, folder, name, error) ||
        !(csv->file = lb_file_create(csv->path.text, error)))
        return false;
    if (header)
        fprintf(csv->file, "%s\n", header);
    return true;
}

static void start_cell(lb_csv_writer *csv) {
    if (csv->line_started)
        fputc(',', csv->file);
    csv->line_started = true;
}

/* Apostrophes in front of a formula get one more, so that reading back is exact. */
bool lb_csv_needs_guard(const char *text) {
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r\n", *text);
}

void lb_csv_text(lb_csv_writer *csv, const char *text) {
    size_t length = strlen(text);
    start_cell(csv);
    if (lb_csv_needs_guard(text)) {
        /* libcsv quotes whole cells only, so this one's quotes are doubled here. */
        fputs("\"'", csv->file);
        for (; *text; text++)
            fprintf(csv->file, *text == '"' ? "\"\"" : "%c", *text);
        fputc('"', csv->file);
    } else if (text[strcspn(text, ",;\"\t\r\n")] || *text == ' ' ||
               (length && text[length - 1] == ' ')) {
        csv_fwrite(csv->file, text, length);
    } else {
        fputs(text, csv->file);
    }
}

void lb_csv_texts(lb_csv_writer *csv, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        lb_csv_text(csv, texts[i]);
}

void lb_csv_number(lb_csv_writer *csv, const char *format, ...) {
    start_cell(csv);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(csv->file, format, arguments);
    va_end(arguments);
}

void lb_csv_end_line(lb_csv_writer *csv) {
    fputc('\n', csv->file);
    csv->line_started = false;
}

bool lb_csv_close(lb_csv_writer *csv, lb_error *error) {
    return lb_file_close(csv->file, csv->path.text, error);
}
