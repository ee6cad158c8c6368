#include "telemetry/csv/layout.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/geodesy.h"

void uavs_csv_settle(struct uavs_csv_layout *layout, enum uavs_csv_field field, const char *unit)
{
    struct uavs_csv_binding *binding = &layout->fields[field];
    binding->mapped |= binding->present;
    if (unit) {
        binding->unit = uavs_csv_unit(uavs_csv_meanings[field].measure, unit);
        binding->unit_mapped = true;
    }
}

void uavs_csv_leave_out(struct uavs_csv_layout *layout, enum uavs_csv_field first, int count)
{
    for (int i = 0; i < count; i++) {
        struct uavs_csv_binding *binding = &layout->fields[(int)first + i];
        *binding = (struct uavs_csv_binding){.mapped = binding->present || binding->mapped};
    }
}

void uavs_csv_doubt(struct uavs_csv_layout *layout, const char *format, ...)
{
    enum { MOST_BYTES = 512 };
    char text[MOST_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *kept = uavs_arena_text(&layout->arena, text);
    if (layout->ndoubts < UAVS_CSV_MOST_DOUBTS) {
        layout->doubts[layout->ndoubts++] = kept ? kept : "a column is in doubt";
    }
}

/* A unit that is not known must not pass for the default, unless the samples have settled it. */
static void doubt_unknown_unit(struct uavs_csv_layout *layout, enum uavs_csv_field field)
{
    const struct uavs_csv_binding *binding = &layout->fields[field];
    enum uavs_csv_measure measure = uavs_csv_meanings[field].measure;
    bool is_dated = layout->clock != UAVS_CSV_NO_CLOCK || layout->unix_time;
    const char *usual = measure == UAVS_CSV_TIME && !is_dated ? "s"
                        : measure == UAVS_CSV_LENGTH          ? "m"
                        : measure == UAVS_CSV_SPEED           ? "m/s"
                                                              : NULL;
    if (usual && binding->unknown_unit && !binding->unit_mapped) {
        uavs_csv_settle(layout, field, uavs_csv_key(usual, strlen(usual)).text);
        uavs_csv_doubt(layout, "column \"%s\" is read in %s, as \"%.40s\" is no unit that is known",
                       uavs_csv_header(layout, field), usual, binding->unknown_unit);
    }
}

void uavs_csv_tell_doubts(struct uavs_csv_layout *layout, struct uavs_error *err)
{
    for (enum uavs_csv_field field = CSV_T; field < CSV_FIELDS; field++) {
        doubt_unknown_unit(layout, field);
    }
    for (size_t i = 0; i < layout->ndoubts; i++) {
        uavs_warn(err, ((struct uavs_where){layout->path, layout->header_line}),
                  "%s; confirm with --map %s", layout->doubts[i], uavs_csv_write_map(layout));
    }
}

const char *uavs_csv_header(const struct uavs_csv_layout *layout, enum uavs_csv_field field)
{
    return layout->fields[field].present ? layout->headers[layout->fields[field].column] : "";
}

const char *uavs_csv_text(const struct uavs_csv_layout *layout, const struct uavs_grid *row,
                          enum uavs_csv_field field)
{
    return layout->fields[field].present ? uavs_grid_cell(row, layout->fields[field].column) : "";
}

static bool is_named(const char *cell, const char *header)
{
    return strcmp(uavs_csv_key(cell, strlen(cell)).text,
                  uavs_csv_key(header, strlen(header)).text) == 0;
}

/* Only Latin letters tell names apart. */
static bool names_a_field(const struct uavs_csv_layout *layout, const char *cell)
{
    struct uavs_csv_key key = uavs_csv_key(cell, strlen(cell));
    bool is_word = key.text[strspn(key.text, "0123456789")] != '\0';
    for (enum uavs_csv_field field = 0; is_word && field < CSV_FIELDS; field++) {
        if (is_named(cell, uavs_csv_header(layout, field))) {
            return true;
        }
    }
    return false;
}

bool uavs_csv_is_other_header(const struct uavs_csv_layout *layout, const struct uavs_grid *row)
{
    size_t names = 0;
    for (size_t i = 0; i < row->ncells; i++) {
        names += names_a_field(layout, row->cells[i]);
    }
    for (enum uavs_csv_field field = 0; names >= 2 && field < CSV_FIELDS; field++) {
        if (layout->fields[field].present &&
            !is_named(uavs_csv_text(layout, row, field), uavs_csv_header(layout, field))) {
            return true;
        }
    }
    return false;
}

static const char *hemispheres_of(enum uavs_csv_field field)
{
    if (field == CSV_LAT || field == CSV_TARGET_LAT || field == CSV_HOME_LAT) {
        return "NS";
    }
    return field == CSV_LON || field == CSV_TARGET_LON || field == CSV_HOME_LON ? "EW" : NULL;
}

double uavs_csv_value(const struct uavs_csv_layout *layout, const struct uavs_grid *row,
                      enum uavs_csv_field field)
{
    const struct uavs_csv_binding *binding = &layout->fields[field];
    if (!binding->present) {
        return NAN;
    }
    const char *cell = uavs_grid_cell(row, binding->column);
    double value =
        uavs_csv_number(cell, binding->grouping, uavs_csv_meanings[field].measure, binding->unit);
    if (isnan(value) && hemispheres_of(field)) {
        value = uavs_csv_hemispheric(cell, binding->grouping, hemispheres_of(field));
    }
    return binding->negated ? 0 - value : value;
}

struct uavs_vec3 uavs_csv_vector(const struct uavs_csv_layout *layout, const struct uavs_grid *row,
                                 enum uavs_csv_field east)
{
    return (struct uavs_vec3){uavs_csv_value(layout, row, east),
                              uavs_csv_value(layout, row, east + 1),
                              uavs_csv_value(layout, row, east + 2)};
}

/* The letter that stands alone in the column after a field's, or 0. */
static char letter_after(const struct uavs_csv_layout *layout, const struct uavs_grid *row,
                         enum uavs_csv_field field)
{
    const char *cell = uavs_grid_cell(row, layout->fields[field].column + 1);
    return (char)(cell[0] && !cell[1] ? cell[0] : 0);
}

/* As in NMEA. One letter alone could be a mode or the wind's direction, so it takes both. */
static void apply_hemispheres(const struct uavs_csv_layout *layout, const struct uavs_grid *row,
                              struct uavs_vec3 *place)
{
    char north = letter_after(layout, row, CSV_LAT);
    char east = letter_after(layout, row, CSV_LON);
    if ((north == 'N' || north == 'S') && (east == 'E' || east == 'W')) {
        place->y = north == 'S' ? 0 - fabs(place->y) : place->y;
        place->x = east == 'W' ? 0 - fabs(place->x) : place->x;
    }
}

struct uavs_vec3 uavs_csv_position(const struct uavs_csv_layout *layout,
                                   const struct uavs_grid *row)
{
    enum uavs_csv_field east = uavs_csv_east(layout);
    struct uavs_vec3 position = uavs_csv_vector(layout, row, east);
    position.z = layout->fields[east + 2].present ? position.z : 0;
    if (east == CSV_LON) {
        apply_hemispheres(layout, row, &position);
    }
    return position;
}

bool uavs_csv_is_fix(const struct uavs_csv_layout *layout, struct uavs_vec3 position)
{
    bool zeros = uavs_csv_is_geodetic(layout) && position.x == 0 && position.y == 0;
    return isfinite(position.x + position.y + position.z) && !zeros;
}

struct uavs_vec3 uavs_csv_step_m(const struct uavs_csv_layout *layout, struct uavs_vec3 from,
                                 struct uavs_vec3 to)
{
    if (!uavs_csv_is_geodetic(layout)) {
        return uavs_sub(to, from);
    }
    return uavs_to_local((struct uavs_geodetic){from.y, from.x, from.z},
                         (struct uavs_geodetic){to.y, to.x, to.z});
}
