/* OGC KML 2.2: a line for each vehicle. */
#include <stdlib.h>
#include <string.h>

#include "telemetry/export/export.h"
#include "telemetry/intake.h"

struct line {
    const char *name; /* NULL for a track that gave no report */
    struct uavs_vec3 *points_m;
    size_t count, capacity;
};

struct kml {
    struct uavs_arena arena;
    struct line *lines; /* by the track's number */
    size_t nlines;
};

static enum uavs_status take(struct uavs_export *export, const struct uavs_track *track,
                             const struct uavs_report *report, struct uavs_error *err)
{
    if (!export->state && !(export->state = calloc(1, sizeof(struct kml)))) {
        return uavs_no_memory(err);
    }
    struct kml *kml = export->state;
    while (kml->nlines <= track->number) {
        if (!UAVS_APPEND(&kml->arena, kml->lines, kml->nlines)) {
            return uavs_no_memory(err);
        }
    }
    struct line *line = &kml->lines[track->number];
    if (!line->name) {
        line->name = uavs_clean_text(&kml->arena, track->name, strlen(track->name));
    }
    if (!line->name || !UAVS_RESERVE(line->points_m, line->capacity, line->count + 1)) {
        return uavs_no_memory(err);
    }
    line->points_m[line->count++] = report->position_m;
    return UAVS_OK;
}

static void write_text(FILE *out, const char *text)
{
    static const char special[] = "&<>";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;"};
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found) {
            fputs(entities[found - special], out);
        } else {
            fputc(*text, out);
        }
    }
}

static void write_line(FILE *out, const struct line *line, size_t number,
                       struct uavs_geodetic origin)
{
    /* Okabe and Ito's colours, as opacity, blue, green and red. */
    static const char *const colours[] = {"ff009fe6", "ffe9b456", "ff739e00", "ff42e4f0",
                                          "ffb27200", "ff005ed5", "ffa779cc"};
    /* Altitudes that start near 0 are most likely above the take-off point, not the sea. */
    const double near_zero_m = 5;
    const char *shape = line->count > 1 ? "LineString" : "Point";
    fputs("<Placemark>\n<name>", out);
    write_text(out, line->name);
    fprintf(out,
            "</name>\n<Style><LineStyle><color>%s</color><width>3</width></LineStyle></Style>\n"
            "<%s>\n<altitudeMode>%s</altitudeMode>\n<coordinates>\n",
            colours[number % UAVS_COUNT(colours)], shape,
            fabs(origin.alt_m) < near_zero_m ? "relativeToGround" : "absolute");
    for (size_t i = 0; i < line->count; i++) {
        struct uavs_geodetic point = uavs_to_geodetic(origin, line->points_m[i]);
        fprintf(out, "%.8f,%.8f,%.3f\n", point.lon_deg, point.lat_deg, point.alt_m);
    }
    fprintf(out, "</coordinates>\n</%s>\n</Placemark>\n", shape);
}

static void finish(struct uavs_export *export, struct uavs_error *err)
{
    struct kml *kml = export->state;
    if (!kml) {
        return;
    }
    struct uavs_geodetic origin = uavs_export_origin(export, err);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<kml xmlns=\"http://www.opengis.net/kml/2.2\">\n<Document>\n",
          export->out);
    for (size_t i = 0; i < kml->nlines; i++) {
        if (kml->lines[i].count > 0) {
            write_line(export->out, &kml->lines[i], i, origin);
        }
        free(kml->lines[i].points_m);
    }
    fputs("</Document>\n</kml>\n", export->out);
    uavs_arena_free(&kml->arena);
    free(kml);
}

const struct uavs_exporter uavs_kml_exporter = {take, finish, .needs_order = false};
