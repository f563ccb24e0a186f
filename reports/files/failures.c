#include "reports/files/failures.h"

#include "engine/results/diagnosis.h"
#include "reports/files/folder.h"

#define MAPS(COLUMN)                                                                               \
    LB_KEY_COLUMNS(COLUMN)                                                                         \
    COLUMN("map", COUNT, number, LB_ON_PAGE)                                                       \
    COLUMN("first_row", COUNT, first, 0)                                                           \
    COLUMN("last_row", COUNT, first + height - 1, LB_ON_PAGE)                                      \
    COLUMN("failed", COUNT, failed, LB_ON_PAGE)                                                    \
    COLUMN("cells", TEXT, cells, LB_ON_PAGE)                                                       \
    COLUMN("cell_width", COUNT, (uint64_t)map->width, LB_ON_PAGE)                                  \
    COLUMN("columns", COUNT, (uint64_t)map->extent[LB_MAP_COLUMNS], LB_ON_PAGE)                    \
    COLUMN("item_rows", COUNT, (uint64_t)map->extent[LB_MAP_ROWS], LB_ON_PAGE)                     \
    COLUMN("family", TEXT, turn.name, LB_ON_PAGE)                                                  \
    COLUMN("sizes", TEXT, turn.sizes, LB_ON_PAGE)                                                  \
    COLUMN("words", TEXT, words.text, LB_ON_PAGE)
const lb_column lb_maps_columns[] = LB_COLUMNS(MAPS);

static uint64_t cut_short(uint64_t first, uint64_t length, uint64_t end) {
    return first + length < end ? length : end - first;
}

/* Only a map's first line says what it is of. */
static void map_lines(lb_csv_writer *csv, const lb_result *result, const lb_map *map, int number) {
    static const lb_turn none = {.name = "", .sizes = ""};
    const lb_case *c = result->c;
    uint64_t rows = (uint64_t)map->extent[LB_MAP_ITEMS] * map->extent[LB_MAP_ROWS];
    lb_turn turn = c->calls ? lb_find_turn(c->calls, c->params.output, map->call) : none;
    lb_clause words = lb_describe_map(map);
    for (uint64_t first = 0; first < rows; first += map->height, turn = none, *words.text = '\0') {
        uint64_t height = cut_short(first, map->height, rows), failed = 0;
        char cells[LB_MAP_SIDE + 1] = "";
        for (uint64_t x = 0; x * map->width < map->extent[LB_MAP_COLUMNS]; x++) {
            uint64_t its = map->cell[first / map->height][x],
                     all = height *
                           cut_short(x * map->width, map->width, map->extent[LB_MAP_COLUMNS]);
            cells[x] = LB_MAP_MARKS[(its > 0) + (2 * its >= all) + (its == all)];
            failed += its;
        }
        LB_WRITE_LINE(csv, MAPS);
    }
}

bool lb_maps_lines(lb_csv_writer *csv, const lb_result *result, lb_error *error) {
    (void)error;
    const lb_map *maps[LB_MAPS];
    for (size_t i = 0, count = lb_evidence_maps(lb_result_evidence(result), maps); i < count; i++)
        map_lines(csv, result, maps[i], (int)i + 1);
    return true;
}

lb_file_name lb_name_of_call(const char *suite, const char *name, const char *kernel) {
    lb_file_name out = {""};
    lb_append(out.text, sizeof out.text, LB_CALLS_FOLDER "/%s.npz",
              lb_safe_name(suite, name, kernel, "call").text);
    return out;
}

lb_file_name lb_call_file(const lb_result *result) {
    const lb_evidence *evidence = lb_result_evidence(result);
    return evidence && evidence->file_bytes
               ? lb_name_of_call(result->c->suite, result->c->name, result->row->kernel.label)
               : (lb_file_name){""};
}

bool lb_write_call(const char *folder, const lb_result *result, lb_error *error) {
    lb_file_name name = lb_call_file(result);
    lb_path path;
    FILE *file;
    if (!*name.text)
        return true;
    if (!lb_path_join(&path, folder, LB_CALLS_FOLDER, error) || !lb_make_folder(path.text, error) ||
        !lb_path_join(&path, folder, name.text, error) ||
        !(file = lb_file_create(path.text, error)))
        return false;
    fwrite(result->evidence->file, 1, result->evidence->file_bytes, file);
    return lb_file_close(file, path.text, error);
}
