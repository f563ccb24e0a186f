#include "engine/jobs/facts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "io/utf8.h"

enum { MOST_VALUES = 16, LONGEST_VALUE = 4096 };

void lb_facts_add(lb_facts *facts, const char *key, const char *format, ...) {
    char value[LONGEST_VALUE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    lb_mend_utf8(value);
    size_t others = 0;
    for (size_t i = 0; i < facts->count; i++)
        if (strcmp(facts->item[i].key, key) == 0 &&
            (strcmp(facts->item[i].value, value) == 0 || ++others > MOST_VALUES))
            return;
    lb_fact fact = {lb_arena_print(&facts->arena, "%s", key),
                    lb_arena_print(&facts->arena, "%s", others < MOST_VALUES ? value : "...")};
    lb_fact *item = lb_arena_grow(&facts->arena, facts->item, facts->count, sizeof *item);
    facts->failed |= !fact.key || !fact.value || !item;
    if (facts->failed)
        return;
    facts->item = item;
    item[facts->count++] = fact;
}

void lb_facts_add_time(lb_facts *facts, const char *key, int64_t seconds_since_1970) {
    char date[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){seconds_since_1970}, &parts))
        strftime(date, sizeof date, "%FT%TZ", &parts);
    lb_facts_add(facts, key, "%s", date);
}

const char *lb_facts_find(const lb_facts *facts, const char *key) {
    for (size_t i = 0; i < facts->count; i++)
        if (strcmp(facts->item[i].key, key) == 0)
            return facts->item[i].value;
    return NULL;
}
