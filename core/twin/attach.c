#include "twin/attach.h"

#include <string.h>

#include "model/elements.h"
#include "model/value.h"
#include "telemetry/feed.h"

static const char *const origin_names[] = {"lat", "lon", "alt"};

static enum uavs_status read_figure(struct uavs_params *params, const struct uavs_node *node,
                                    const char *name, double *figure, struct uavs_error *err)
{
    const struct uavs_element *origin = &uavs_origin_element;
    const struct uavs_field *field =
        &origin->fields[uavs_field_find(origin->fields, origin->nfields, name)];
    if (field->required && !uavs_node_attribute(node, name)) {
        return uavs_fail(err, UAVS_EINPUT, node->where, "<origin> needs both lat and lon");
    }
    struct uavs_text text = {0};
    struct uavs_value value;
    bool drawn = false;
    enum uavs_status status = uavs_value_read(params, node, field, &value, &text, &drawn, err);
    uavs_text_free(&text);
    UAVS_TRY(status);
    if (drawn) {
        return uavs_fail(err, UAVS_EINPUT, node->where,
                         "<origin> %s depends on a draw, but logs are read in one frame; give it a "
                         "fixed value",
                         name);
    }
    *figure = value.number[0];
    return UAVS_OK;
}

static enum uavs_status read_origin(const struct uavs_spec *spec, const struct uavs_node *node,
                                    struct uavs_geodetic *origin, struct uavs_error *err)
{
    double *const figures[] = {&origin->lat_deg, &origin->lon_deg, &origin->alt_m};
    struct uavs_params params;
    enum uavs_status status = uavs_params_open(&params, spec, err);
    for (size_t i = 0; i < UAVS_COUNT(figures) && status == UAVS_OK; i++) {
        status = read_figure(&params, node, origin_names[i], figures[i], err);
    }
    uavs_params_free(&params);
    return status;
}

/* As an element, the logs' origin serves every lat and lon in the scenario. */
static bool add_origin(struct uavs_spec *spec, struct uavs_geodetic origin)
{
    const double figures[] = {origin.lat_deg, origin.lon_deg, origin.alt_m};
    struct uavs_node *node = uavs_node_add(spec, spec->root, "origin", spec->root->where);
    for (size_t i = 0; node && i < UAVS_COUNT(figures); i++) {
        node =
            uavs_node_set(spec, node, origin_names[i], uavs_digits(figures[i]).text) ? node : NULL;
    }
    return node != NULL;
}

static bool add_twin(struct uavs_spec *spec)
{
    struct uavs_node *node = uavs_node_add(spec, spec->root, "twin", spec->root->where);
    return node && uavs_node_set(spec, node, "id", "fleet");
}

/* A replay steps through idle time too, so logs of different days would run for hours. */
static enum uavs_status check_together(const struct uavs_recording *recording,
                                       struct uavs_error *err)
{
    const double hour_s = 3600, longest_h = 6;
    int64_t end_ns = 0;
    for (size_t i = 0; i < recording->ntracks; i++) {
        const struct uavs_track *track = &recording->tracks[i];
        double idle_h = uavs_seconds(track->reports[0].time_ns - end_ns) / hour_s;
        if (idle_h > longest_h) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(track->file),
                             "a replay would wait %.1f h for this log, and the limit is %g h; "
                             "replay it alone, or give it an --offset",
                             idle_h, longest_h);
        }
        int64_t last_ns = track->reports[track->nreports - 1].time_ns;
        end_ns = last_ns > end_ns ? last_ns : end_ns;
    }
    return UAVS_OK;
}

enum uavs_status uavs_twin_frame(const struct uavs_spec *spec, struct uavs_geodetic *room,
                                 const struct uavs_geodetic **origin, struct uavs_error *err)
{
    const struct uavs_node *placed = uavs_node_child(spec->root, "origin");
    const struct uavs_node *rival =
        uavs_node_child(spec->root, "twin") ? NULL : uavs_spec_find(spec, NULL, "fleet");
    *origin = placed ? room : NULL;
    if (rival) {
        return uavs_fail(err, UAVS_EINPUT, rival->where,
                         "this <%s> has the id \"fleet\", which the logs' vehicles would take; add "
                         "a <twin> with another id",
                         rival->name);
    }
    return placed ? read_origin(spec, placed, room, err) : UAVS_OK;
}

enum uavs_status uavs_twin_adopt(struct uavs_spec *spec, const struct uavs_recording *recording,
                                 struct uavs_error *err)
{
    bool lacks_origin = recording->has_origin && !uavs_node_child(spec->root, "origin");
    if ((!uavs_node_child(spec->root, "twin") && !add_twin(spec)) ||
        (lacks_origin && !add_origin(spec, recording->origin))) {
        return uavs_no_memory(err);
    }
    spec->recording = recording;
    return UAVS_OK;
}

enum uavs_status uavs_twin_attach(struct uavs_spec *spec, struct uavs_recording *recording,
                                  const struct uavs_log *logs, size_t nlogs, struct uavs_error *err)
{
    const struct uavs_node *twin = uavs_node_child(spec->root, "twin");
    *recording = (struct uavs_recording){0};
    if (nlogs == 0) {
        return twin ? uavs_fail(err, UAVS_EINPUT, twin->where,
                                "<twin> has no log to replay; name one with --twin LOG")
                    : UAVS_OK;
    }
    struct uavs_geodetic room = {0};
    const struct uavs_geodetic *origin;
    UAVS_TRY(uavs_twin_frame(spec, &room, &origin, err));
    if (nlogs == 1 && uavs_feed_is_recorded(logs)) {
        UAVS_TRY(uavs_feed_read(recording, logs->path, origin, err));
    } else {
        UAVS_TRY(uavs_recording_read(recording, logs, nlogs, origin, err));
        UAVS_TRY(check_together(recording, err));
    }
    return uavs_twin_adopt(spec, recording, err);
}
