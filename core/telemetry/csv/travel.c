#include "telemetry/csv/travel.h"

#include <string.h>

static const double METRES_PER_DEGREE = 111e3;

void uavs_csv_travel_to(struct uavs_csv_travel *travel, struct uavs_vec3 position)
{
    if (travel->count++ == 0) {
        travel->first = travel->last = position;
        travel->lowest = travel->highest = position.z;
    }
    struct uavs_vec3 step = uavs_sub(position, travel->last);
    travel->level += uavs_level_length(step);
    travel->vertical += fabs(step.z);
    travel->lowest = uavs_min(travel->lowest, position.z);
    travel->highest = uavs_max(travel->highest, position.z);
    travel->last = position;
}

/* As metres the vehicle all but stands still, and as degrees it would fly at a believable speed. */
static bool moves_like_degrees(const struct uavs_csv_layout *layout,
                               const struct uavs_csv_travel *travel, double duration_s)
{
    const double steeper_than_noise = 30;
    double x = fabs(travel->first.x);
    double y = fabs(travel->first.y);
    return !uavs_csv_is_geodetic(layout) && !layout->fields[CSV_X].unit &&
           !layout->fields[CSV_Y].unit && uavs_max(x, y) > 1 && uavs_max(x, y) <= 180 &&
           uavs_min(x, y) <= 90 && travel->level > 0 &&
           travel->level * METRES_PER_DEGREE <= UAVS_CSV_FASTEST_MPS * duration_s &&
           (travel->vertical == 0 || travel->vertical > steeper_than_noise * travel->level);
}

static void take_as_degrees(struct uavs_csv_binding *fields, bool x_is_longitude)
{
    fields[CSV_LON] = fields[x_is_longitude ? CSV_X : CSV_Y];
    fields[CSV_LAT] = fields[x_is_longitude ? CSV_Y : CSV_X];
    fields[CSV_ALT] = fields[CSV_Z];
    memset(&fields[CSV_X], 0, 3 * sizeof *fields);
    for (int field = CSV_LON; field <= CSV_ALT; field++) {
        fields[field].mapped |= fields[field].present;
    }
}

static const char *map_with_degrees(struct uavs_csv_layout *layout, bool x_is_longitude)
{
    struct uavs_csv_binding kept[CSV_FIELDS];
    memcpy(kept, layout->fields, sizeof kept);
    take_as_degrees(layout->fields, x_is_longitude);
    const char *map = uavs_csv_write_map(layout);
    memcpy(layout->fields, kept, sizeof kept);
    return map;
}

/* From the edge of the Antarctic to the north of the mainlands. */
static bool is_inhabited(double lat_deg)
{
    const double southmost_deg = -60;
    const double northmost_deg = 78;
    return lat_deg > southmost_deg && lat_deg < northmost_deg;
}

static enum uavs_status refuse_degrees(struct uavs_csv_layout *layout, struct uavs_vec3 first,
                                       struct uavs_error *err)
{
    bool x_is_longitude = is_inhabited(first.y) || !is_inhabited(first.x);
    const char *likelier = map_with_degrees(layout, x_is_longitude);
    const char *other = map_with_degrees(layout, !x_is_longitude);
    uavs_csv_settle(layout, CSV_X, "m");
    uavs_csv_settle(layout, CSV_Y, "m");
    return uavs_fail(err, UAVS_EINPUT, ((struct uavs_where){layout->path, layout->header_line}),
                     "columns \"%s\" and \"%s\" move like degrees, not metres; choose with --map "
                     "%s or, the other way round, --map %s or, for metres, --map %s",
                     uavs_csv_header(layout, CSV_X), uavs_csv_header(layout, CSV_Y), likelier,
                     other, uavs_csv_write_map(layout));
}

enum uavs_status uavs_csv_judge_start(struct uavs_csv_layout *layout,
                                      const struct uavs_csv_travel *travel, double duration_s,
                                      struct uavs_error *err)
{
    if (!moves_like_degrees(layout, travel, duration_s)) {
        return UAVS_OK;
    }
    struct uavs_vec3 first = travel->first;
    if (layout->fields[CSV_X].mapped || is_inhabited(first.x) == is_inhabited(first.y)) {
        return refuse_degrees(layout, first, err);
    }
    take_as_degrees(layout->fields, is_inhabited(first.y));
    uavs_csv_doubt(layout,
                   "columns \"%s\" and \"%s\" move like degrees, not metres, and are read as "
                   "longitude and latitude",
                   uavs_csv_header(layout, CSV_LON), uavs_csv_header(layout, CSV_LAT));
    return UAVS_OK;
}

enum uavs_status uavs_csv_judge_whole(struct uavs_csv_layout *layout,
                                      const struct uavs_csv_travel *travel, double duration_s,
                                      struct uavs_error *err)
{
    const double ground_within_m = 1;
    const double well_below_m = -3;
    if (moves_like_degrees(layout, travel, duration_s)) {
        return refuse_degrees(layout, travel->first, err);
    }
    if (travel->count > 1 && !layout->fields[CSV_X].mapped && !layout->dialect->ours &&
        uavs_length(travel->first) + travel->level + travel->vertical == 0) {
        uavs_csv_settle(layout, CSV_X, NULL);
        uavs_csv_doubt(layout, "\"%s\" and the other coordinates are always 0, as without a fix",
                       uavs_csv_header(layout, CSV_X));
    }
    if (!uavs_csv_is_geodetic(layout) && !layout->fields[CSV_Z].mapped && !layout->dialect->ours &&
        travel->highest < ground_within_m && travel->lowest < well_below_m) {
        uavs_csv_settle(layout, CSV_Z, NULL);
        uavs_csv_doubt(layout,
                       "column \"%s\" is read as up, but stays below the ground, down to %.1f m "
                       "(for north, east and down, swap x and y and put \"-\" before z's column)",
                       uavs_csv_header(layout, CSV_Z), travel->lowest);
    }
    return UAVS_OK;
}
