/* --map FIELD=[-]COLUMN[:UNIT],... read and written. */
#include <stdlib.h>
#include <string.h>

#include "telemetry/csv/layout.h"

#define NO_COLUMN "none"
#define PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

static const size_t NOT_FOUND = SIZE_MAX;

/* The length of a header without the unit in brackets that may end it. */
static size_t stem_length(const char *header)
{
    size_t length = strcspn(header, "([");
    while (length > 0 && header[length - 1] == ' ') {
        length--;
    }
    return length;
}

/* A column goes by its header; or by that in any case and spacing, with or without its unit; or by
 * its number. */
static size_t find_column(const struct uavs_csv_layout *layout, const char *name)
{
    enum { EXACT, BY_KEY, BY_STEM, WAYS };
    struct uavs_csv_key wanted = uavs_csv_key(name, strlen(name));
    for (int way = EXACT; way < WAYS; way++) {
        for (size_t i = 0; i < layout->ncolumns; i++) {
            const char *header = layout->headers[i];
            size_t length = way == BY_STEM ? stem_length(header) : strlen(header);
            if (way == EXACT ? strcmp(header, name) == 0
                             : *wanted.text && !strchr(name, ':') && *name != '-' &&
                                   !strcmp(uavs_csv_key(header, length).text, wanted.text)) {
                return i;
            }
        }
    }
    char *end;
    long number = strtol(name, &end, 10);
    return !*end && number >= 1 && (size_t)number <= layout->ncolumns ? (size_t)number - 1
                                                                      : NOT_FOUND;
}

static enum uavs_status read_unit(struct uavs_csv_layout *layout, int field, const char *name,
                                  struct uavs_error *err)
{
    const struct uavs_csv_meaning *meaning = &uavs_csv_meanings[field];
    struct uavs_csv_binding *binding = &layout->fields[field];
    binding->unit = uavs_csv_unit(meaning->measure, uavs_csv_key(name, strlen(name)).text);
    binding->unit_mapped = true;
    if (binding->unit) {
        return UAVS_OK;
    }
    struct uavs_nearest nearest = {.wanted = name};
    uavs_csv_offer_units(&nearest, meaning->measure);
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(layout->path),
                     "in --map, \"%s\" is not a unit of %s; %s", name, meaning->name,
                     nearest.offered > 0 ? uavs_nearest_hint(&nearest) : "it takes none");
}

static enum uavs_status read_column(struct uavs_csv_layout *layout, int field, char *name,
                                    struct uavs_error *err)
{
    struct uavs_csv_binding *binding = &layout->fields[field];
    binding->mapped = true;
    if (strcmp(name, NO_COLUMN) == 0) {
        return UAVS_OK;
    }
    binding->negated = *name == '-' && find_column(layout, name) == NOT_FOUND;
    name += binding->negated;
    char *colon = find_column(layout, name) == NOT_FOUND ? strrchr(name, ':') : NULL;
    if (colon) {
        *colon = '\0';
    }
    binding->column = find_column(layout, name);
    if (binding->column == NOT_FOUND) {
        struct uavs_nearest nearest = {.wanted = name};
        for (size_t i = 0; i < layout->ncolumns; i++) {
            uavs_nearest_offer(&nearest, layout->headers[i]);
        }
        return uavs_fail(err, UAVS_EINPUT, ((struct uavs_where){layout->path, layout->header_line}),
                         "--map names the column \"%s\", which it lacks; %s", name,
                         uavs_nearest_hint(&nearest));
    }
    if (binding->negated && field == CSV_T) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(layout->path),
                         "in --map, t cannot be negated; leave out the \"-\"");
    }
    binding->present = true;
    binding->unit =
        uavs_csv_header_unit(layout->headers[binding->column], uavs_csv_meanings[field].measure);
    return colon ? read_unit(layout, field, colon + 1, err) : UAVS_OK;
}

static enum uavs_status read_entry(struct uavs_csv_layout *layout, char *entry,
                                   struct uavs_error *err)
{
    char *equals = strchr(entry, '=');
    if (!equals || !equals[1]) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(layout->path),
                         "--map cannot hold \"%s\"; write FIELD=COLUMN or FIELD=COLUMN:UNIT",
                         entry);
    }
    *equals = '\0';
    struct uavs_nearest nearest = {.wanted = entry};
    for (int field = 0; field < CSV_FIELDS; field++) {
        uavs_nearest_offer(&nearest, uavs_csv_meanings[field].name);
        if (strcasecmp(entry, uavs_csv_meanings[field].name) != 0) {
            continue;
        }
        if (layout->fields[field].mapped) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(layout->path),
                             "--map gives %s twice; keep one", entry);
        }
        return read_column(layout, field, equals + 1, err);
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(layout->path), "--map has no field \"%s\"; %s",
                     entry, uavs_nearest_hint(&nearest));
}

enum uavs_status uavs_csv_read_map(struct uavs_csv_layout *layout, const char *map,
                                   struct uavs_error *err)
{
    char *rest = uavs_arena_text(&layout->arena, map);
    if (!rest) {
        return uavs_no_memory(err);
    }
    while (rest) {
        char *entry = strsep(&rest, ",");
        UAVS_TRY(read_entry(layout, entry + strspn(entry, " "), err));
    }
    return UAVS_OK;
}

/* The plainest name that finds the column, so that few maps need quotes. */
static void write_column(struct uavs_csv_layout *layout, size_t column, struct uavs_text *map)
{
    const char *header = layout->headers[column];
    const char *stem = uavs_arena_bytes(&layout->arena, header, stem_length(header));
    if (stem && *stem && !stem[strspn(stem, PLAIN_LETTERS)] &&
        find_column(layout, stem) == column) {
        uavs_text_add(map, stem);
    } else if (*header && !strpbrk(header, ",'") && find_column(layout, header) == column) {
        uavs_text_add(map, header);
    } else {
        uavs_text_printf(map, "%zu", column + 1);
    }
}

const char *uavs_csv_write_map(struct uavs_csv_layout *layout)
{
    struct uavs_text map = {0};
    for (int field = 0; field < CSV_FIELDS; field++) {
        const struct uavs_csv_binding *binding = &layout->fields[field];
        if (!binding->mapped) {
            continue;
        }
        uavs_text_printf(&map, "%s%s=", map.length > 0 ? "," : "", uavs_csv_meanings[field].name);
        if (!binding->present) {
            uavs_text_add(&map, NO_COLUMN);
            continue;
        }
        uavs_text_add(&map, binding->negated ? "-" : "");
        write_column(layout, binding->column, &map);
        enum uavs_csv_measure measure = uavs_csv_meanings[field].measure;
        if (binding->unit &&
            (binding->unit_mapped ||
             binding->unit != uavs_csv_header_unit(layout->headers[binding->column], measure))) {
            uavs_text_printf(&map, ":%s", binding->unit->symbol);
        }
    }
    const char *text = uavs_text_of(&map);
    const char *quote = text[strspn(text, PLAIN_LETTERS "=,:-/%")] ? "'" : "";
    const char *quoted = uavs_arena_printf(&layout->arena, "%s%s%s", quote, text, quote);
    bool failed = map.failed || !quoted;
    uavs_text_free(&map);
    return failed ? "FIELD=COLUMN,..." : quoted;
}
