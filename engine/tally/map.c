#include "engine/tally/map.h"

void lb_map_start(lb_map *map, uint64_t call, const lb_shape *shape, bool has_columns) {
    *map = (lb_map){call, .extent = {1, 1, 1}};
    int into = has_columns ? LB_MAP_COLUMNS : LB_MAP_ROWS;
    for (int axis = shape->rank - 1; axis >= 0; axis--, into -= into > LB_MAP_ITEMS)
        map->extent[into] *= (uint32_t)shape->extent[axis];
    map->height = (map->extent[LB_MAP_ITEMS] * map->extent[LB_MAP_ROWS] - 1) / LB_MAP_SIDE + 1;
    map->width = (map->extent[LB_MAP_COLUMNS] - 1) / LB_MAP_SIDE + 1;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    for (uint32_t rest; b && a != 1; a = b, b = rest)
        rest = a % b;
    return a;
}

static void widen(lb_spread *it, lb_spread other, bool is_empty) {
    lb_spread own = is_empty ? other : *it;
    uint32_t apart = own.first > other.first ? own.first - other.first : other.first - own.first;
    *it = (lb_spread){own.first < other.first ? own.first : other.first,
                      own.last > other.last ? own.last : other.last,
                      common_divisor(common_divisor(own.step, other.step), apart)};
}

void lb_map_add(lb_map *map, uint32_t index) {
    uint32_t line = index / map->extent[LB_MAP_COLUMNS];
    const uint32_t at[] = {line / map->extent[LB_MAP_ROWS], line % map->extent[LB_MAP_ROWS],
                           index % map->extent[LB_MAP_COLUMNS]};
    for (int axis = 0; axis < LB_MAP_AXES; axis++)
        widen(&map->spread[axis], (lb_spread){at[axis], at[axis], 0}, !map->failed);
    map->cell[line / map->height][at[LB_MAP_COLUMNS] / map->width]++;
    map->failed++;
}

void lb_map_merge(lb_map *into, const lb_map *from) {
    if (!from->failed || (into->failed && into->call < from->call))
        return;
    if (!into->failed || from->call < into->call) {
        *into = *from;
        return;
    }
    for (int axis = 0; axis < LB_MAP_AXES; axis++)
        widen(&into->spread[axis], from->spread[axis], false);
    for (int y = 0; y < LB_MAP_SIDE; y++)
        for (int x = 0; x < LB_MAP_SIDE; x++)
            into->cell[y][x] += from->cell[y][x];
    into->failed += from->failed;
}

/* A step must go on through the whole axis. Any two indices have one, so two need a likely one. */
static bool recurs(lb_spread it, uint32_t extent) {
    return it.first < it.step && it.last + it.step >= extent &&
           (lb_spread_count(it) > 2 || !(it.step & (it.step - 1)));
}

static uint32_t volume_of(const lb_failure_pattern *it) {
    uint32_t volume = 1;
    for (int axis = 0; axis < LB_MAP_AXES; axis++)
        volume *= lb_spread_count(it->spread[axis]);
    return volume;
}

/* A box that is not full must be half full, and counts only where it leaves out half of an axis. */
lb_failure_pattern lb_pattern_of(const lb_map *map) {
    enum { LEAST_SCATTERED = 12, ROOMY = 8 };
    lb_failure_pattern it = {0};
    for (int axis = 0; axis < LB_MAP_AXES; axis++) {
        lb_spread *spread = &it.spread[axis];
        *spread = map->spread[axis];
        spread->step = spread->step && !recurs(*spread, map->extent[axis]) ? 1 : spread->step;
    }
    it.is_full = volume_of(&it) == map->failed;
    for (int axis = 0; axis < LB_MAP_AXES; axis++) {
        uint32_t extent = map->extent[axis], count = lb_spread_count(it.spread[axis]);
        if (!(it.narrows[axis] = count < extent && (it.is_full || 2 * count <= extent + 1)))
            it.spread[axis] = (lb_spread){0, extent - 1, 1};
    }
    bool shows = it.is_full ? map->failed > 1
                            : map->failed >= LEAST_SCATTERED && 2 * map->failed >= volume_of(&it);
    bool is_roomy = map->extent[LB_MAP_ROWS] >= ROOMY && map->extent[LB_MAP_COLUMNS] >= ROOMY;
    for (int axis = 0; shows && axis < LB_MAP_AXES; axis++) {
        lb_spread spread = it.spread[axis];
        bool is_regular = spread.step > 1 || !spread.first || spread.last + 1 == map->extent[axis];
        unsigned clarity = 1U + 4 * is_regular + 2 * it.is_full + is_roomy;
        it.clarity = it.narrows[axis] && clarity > it.clarity ? clarity : it.clarity;
    }
    return it;
}
