#include "engine/ops/spec.h"

#include <float.h>
#include <string.h>

#include "core/names.h"
#include "ref/estimates/gauge.h"

const char *const lb_region_keys[] = {"max_ulp", "max_abs", "max_rel", "where", "any",
                                      "strict",  "rounds",  "unit",    NULL};

bool lb_check_bound(const char *text, const lb_params *params, unsigned *reads, lb_error *error) {
    lb_reading reading;
    return lb_gauge_check(text, false, params, reads, error) &&
           (*reads ||
            (lb_gauge_constant(text, params, &reading) && reading.high >= 0 &&
             reading.low < DBL_MAX) ||
            lb_fail(error, "\"%.40s\" must be finite and not negative", text));
}

static bool check_formula(int key, const char *text, const lb_params *params, unsigned *reads,
                          lb_error *error) {
    return key == LB_WHERE ? lb_gauge_check(text, true, params, reads, error)
                           : lb_check_bound(text, params, reads, error);
}

static char *trimmed(char *text) {
    text += strspn(text, " \t\r\n");
    for (size_t end = strlen(text); end && strchr(" \t\r\n", text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

static bool read_part(char *part, lb_spec *spec, lb_region_terms *region, lb_error *error) {
    static const char *const switches[] = {"false", "true", NULL};
    static const char *const units[] = {"ulp", "gap", "steps", NULL};
    static const char *const ways[] = {"either", "trunc", NULL};
    const char *name = trimmed(strsep(&part, "="));
    int key, choice = 0;
    unsigned reads = 0;
    if (!lb_name_find("field", name, lb_region_keys, &key, error))
        return false;
    if (!part || region->text[key])
        return lb_fail(error, "%s %s", name, part ? "is given twice" : "needs = and a value");
    const char *value = region->text[key] = trimmed(part);
    if (!(key <= LB_WHERE ? check_formula(key, value, NULL, &reads, error)
                          : lb_name_find("value", value,
                                         key == LB_UNIT     ? units
                                         : key == LB_ROUNDS ? ways
                                                            : switches,
                                         &choice, error)))
        return lb_fail_in(error, "%s", name);
    spec->reads |= reads;
    region->any |= key == LB_ANY && choice;
    region->strict |= key == LB_STRICT && choice;
    region->unit = key == LB_UNIT ? LB_IN_ULPS + (lb_scale)choice : region->unit;
    region->rounds = key == LB_ROUNDS ? LB_BESIDE + (lb_scale)choice : region->rounds;
    return true;
}

static bool read_region(char *text, lb_spec *spec, lb_error *error) {
    if (spec->count && !spec->region[spec->count - 1].text[LB_WHERE])
        return lb_fail(
            error, "it is never reached, since the one before has no `where` and takes the rest");
    lb_region_terms *region = &spec->region[spec->count];
    for (char *part; (part = strsep(&text, "|"));)
        if (*trimmed(part) && !read_part(part, spec, region, error))
            return false;
    bool bounded = region->text[LB_MAX_ULP] || region->text[LB_MAX_ABS] || region->text[LB_MAX_REL];
    return !region->any || !(bounded || region->text[LB_ROUNDS]) ||
           lb_fail(error, "it allows any result, so it takes no bound");
}

bool lb_parse_spec(const char *text, lb_spec *spec, lb_error *error) {
    *spec = (lb_spec){0};
    if (strlen(text) > LB_MAX_SPEC)
        return lb_fail(error, "the spec is past the limit of %d characters", LB_MAX_SPEC);
    char *rest = memcpy(spec->room, text, strlen(text));
    for (char *region; (region = strsep(&rest, ";")) && (rest || *trimmed(region) || !spec->count);
         spec->count++) {
        if (spec->count == LB_MAX_REGIONS)
            return lb_fail(error, "the spec is past the limit of %d regions", LB_MAX_REGIONS);
        if (!read_region(region, spec, error))
            return lb_fail_in(error, "spec: region %d", spec->count + 1);
    }
    return true;
}

bool lb_bind_spec(lb_spec *spec, const lb_params *params, bool has_regions, lb_error *error) {
    if (!spec->reads)
        return true;
    spec->reads = 0;
    for (int i = 0; i < spec->count; i++) {
        for (int key = 0; key <= LB_WHERE; key++) {
            const char *text = spec->region[i].text[key];
            unsigned reads = 0;
            if (text && !check_formula(key, text, params, &reads, error))
                return has_regions
                           ? lb_fail_in(error, "spec: region %d: %s", i + 1, lb_region_keys[key])
                           : lb_fail_in(error, "%s", lb_region_keys[key]);
            spec->reads |= reads;
        }
    }
    return true;
}

void lb_add_to_region(char *text, size_t size, const char *key, const char *value) {
    size_t length = strlen(text);
    lb_append(text, size, "%s%s=%s",
              !length                   ? ""
              : text[length - 1] == ';' ? " "
                                        : " | ",
              key, value);
}

void lb_end_region(char *text, size_t size) {
    lb_append(text, size, ";");
}

void lb_describe_region(const lb_region_terms *region, char *text, size_t size) {
    for (int key = 0; key < LB_REGION_KEYS; key++)
        if (region->text[key] && key != LB_WHERE)
            lb_add_to_region(text, size, lb_region_keys[key], region->text[key]);
}
