/* Gives several logs one clock, one frame and distinct names. */
#include "base/file.h"
#include "telemetry/assembly.h"

#include <stdlib.h>
#include <string.h>

#define FAR_M 100e3 /* where the flat frame is 4 m short (base/geodesy.h) */

/* Whether the log's date decides when it starts. */
static bool goes_by_utc(const struct uavs_assembly *assembly, int64_t *utc_ns)
{
    return !assembly->log->has_offset && uavs_log_start_utc(&assembly->start, utc_ns);
}

static void align_clocks(struct uavs_swarm *swarm)
{
    int64_t first_utc_ns = INT64_MAX, utc_ns = 0, lowest_ns = 0;
    for (size_t i = 0; i < swarm->nlogs; i++) {
        const struct uavs_log *log = swarm->logs[i].log;
        if (goes_by_utc(&swarm->logs[i], &utc_ns) && utc_ns < first_utc_ns) {
            first_utc_ns = utc_ns;
        }
        if (log->has_offset && log->offset_ns < lowest_ns) {
            lowest_ns = log->offset_ns;
        }
    }

    struct uavs_recording *recording = swarm->recording;
    for (size_t i = 0; i < swarm->nlogs; i++) {
        struct uavs_assembly *assembly = &swarm->logs[i];
        bool by_utc = goes_by_utc(assembly, &utc_ns);
        int64_t offset_ns = assembly->log->has_offset ? assembly->log->offset_ns : 0;
        assembly->start_ns = (by_utc ? utc_ns - first_utc_ns : offset_ns) - lowest_ns;
        if (by_utc || (!recording->has_utc && uavs_log_start_utc(&assembly->start, &utc_ns))) {
            recording->has_utc = true;
            recording->start_utc_ns = utc_ns - assembly->start_ns;
        }
    }
}

static bool goes_by_time_of_day(const struct uavs_assembly *assembly)
{
    return !assembly->log->has_offset && !assembly->start.has_utc && assembly->start.of_day;
}

/* How much later in the day `b` starts than `a`, the shorter way round the clock. */
static int64_t later_by_ns(const struct uavs_assembly *a, const struct uavs_assembly *b)
{
    const int64_t day_ns = INT64_C(86400) * UAVS_NS_PER_S;
    int64_t later_ns = (b->start.time_ns - a->start.time_ns) % day_ns;
    return later_ns + (later_ns > day_ns / 2 ? -day_ns : later_ns < -day_ns / 2 ? day_ns : 0);
}

/* Times of day may be local, so they are held against each other, but never against UTC. */
static void align_times_of_day(struct uavs_swarm *swarm, struct uavs_error *err)
{
    const struct uavs_assembly *first = NULL, *dated = NULL;
    for (size_t i = 0; i < swarm->nlogs; i++) {
        const struct uavs_assembly *assembly = &swarm->logs[i];
        int64_t utc_ns;
        if (goes_by_time_of_day(assembly) && (!first || later_by_ns(first, assembly) < 0)) {
            first = assembly;
        }
        dated = goes_by_utc(assembly, &utc_ns) ? assembly : dated;
    }
    for (size_t i = 0; first && i < swarm->nlogs; i++) {
        if (goes_by_time_of_day(&swarm->logs[i])) {
            swarm->logs[i].start_ns += llabs(later_by_ns(first, &swarm->logs[i]));
        }
    }
    if (first && dated) {
        uavs_warn(err, UAVS_IN_FILE(first->log->path),
                  "it has times of day but no date that can be read, so it is not held against the "
                  "clock of %s; write dates as 2024-01-31, or give it an --offset",
                  dated->log->path);
    }
}

static bool is_placed(const struct uavs_assembly *assembly)
{
    return assembly->start.geodetic || assembly->start.has_anchor;
}

static struct uavs_geodetic first_place(const struct uavs_log_start *start)
{
    struct uavs_vec3 at = start->position;
    return start->geodetic ? (struct uavs_geodetic){at.y, at.x, at.z}
                           : uavs_to_geodetic(start->anchor, at);
}

/* Of the logs that have a place on Earth, or of those that have none. A tie goes to the first. */
static const struct uavs_assembly *earliest(const struct uavs_swarm *swarm, bool placed)
{
    const struct uavs_assembly *first = NULL;
    for (size_t i = 0; i < swarm->nlogs; i++) {
        const struct uavs_assembly *assembly = &swarm->logs[i];
        if (is_placed(assembly) == placed && (!first || assembly->start_ns < first->start_ns)) {
            first = assembly;
        }
    }
    return first;
}

static void place_log(struct uavs_assembly *assembly, struct uavs_error *err)
{
    struct uavs_geodetic origin = assembly->swarm->recording->origin;
    struct uavs_geodetic place = first_place(&assembly->start);
    assembly->shift_m = uavs_sub(uavs_to_local(origin, place), assembly->start.position);
    double distance_m = uavs_chord_m(origin, place);
    if (distance_m > FAR_M) {
        uavs_warn(err, UAVS_IN_FILE(assembly->log->path),
                  "it starts %.0f km from the origin, too far for one flat frame; check that the "
                  "logs and any <origin> belong together",
                  distance_m / 1e3);
    }
}

void uavs_swarm_align(struct uavs_swarm *swarm, const struct uavs_geodetic *origin,
                      struct uavs_error *err)
{
    align_clocks(swarm);
    align_times_of_day(swarm, err);
    struct uavs_recording *recording = swarm->recording;
    const struct uavs_assembly *placed = earliest(swarm, true), *unplaced = earliest(swarm, false);
    recording->has_origin = origin || placed;
    if (recording->has_origin) {
        recording->origin = origin ? *origin : first_place(&placed->start);
    }
    for (size_t i = 0; i < swarm->nlogs; i++) {
        struct uavs_assembly *assembly = &swarm->logs[i];
        if (is_placed(assembly)) {
            place_log(assembly, err);
        } else if (!origin && unplaced) {
            assembly->shift_m = uavs_scale(unplaced->start.position, -1);
        }
    }
    if (!origin && placed && unplaced) {
        uavs_warn(err, UAVS_IN_FILE(unplaced->log->path),
                  "it has no place on Earth, so it starts where %s does; an <origin> says where "
                  "its zero is",
                  placed->log->path);
    }
}

static bool has_several_vehicles(const struct uavs_assembly *assembly)
{
    size_t placed = 0;
    for (size_t i = 0; i < assembly->surveyed.count && placed < 2; i++) {
        placed += assembly->surveyed.all[i]->track.summary.samples > 0;
    }
    return placed > 1;
}

/* An autopilot's log tells its one vehicle's id only later, so the index lacks that. */
static bool has_vehicle(const struct uavs_assembly *assembly, const char *id)
{
    const struct uavs_drafts *drafts = &assembly->surveyed;
    size_t place = drafts->count == 1 ? 0 : uavs_index_find(&drafts->by_id, id);
    const struct uavs_track *track = place != SIZE_MAX ? &drafts->all[place]->track : NULL;
    return track && track->summary.samples > 0 && track->id && strcmp(track->id, id) == 0;
}

static bool id_is_shared(const struct uavs_assembly *assembly, const char *id)
{
    for (size_t i = 0; i < assembly->swarm->nlogs; i++) {
        const struct uavs_assembly *other = &assembly->swarm->logs[i];
        const char *name = other->log->name;
        if (other != assembly && (name ? strcmp(name, id) == 0 : has_vehicle(other, id))) {
            return true;
        }
    }
    return false;
}

static bool name_is_taken(const struct uavs_assembly *assembly, const char *name)
{
    for (size_t i = 0; i < assembly->swarm->nlogs; i++) {
        const struct uavs_assembly *other = &assembly->swarm->logs[i];
        if (other != assembly && other->log->name && strcmp(other->log->name, name) == 0) {
            return true;
        }
    }
    return uavs_index_find(&assembly->swarm->names, name) != SIZE_MAX;
}

static const char *natural_name(const struct uavs_assembly *assembly,
                                const struct uavs_track *track)
{
    struct uavs_arena *arena = &assembly->swarm->recording->arena;
    const char *name = assembly->log->name;
    const char *id = track->id && *track->id ? track->id : NULL;
    if (!name && id && !id_is_shared(assembly, id)) {
        return id;
    }
    const char *dot = strrchr(track->file, '.');
    size_t stem = dot && dot != track->file ? (size_t)(dot - track->file) : strlen(track->file);
    name = name ? name : uavs_arena_bytes(arena, track->file, stem);
    if (name && id && has_several_vehicles(assembly)) {
        return uavs_arena_printf(arena, "%s-%s", name, id);
    }
    return name;
}

bool uavs_swarm_enrol(struct uavs_assembly *assembly, struct uavs_track *track)
{
    struct uavs_arena *arena = &assembly->swarm->recording->arena;
    const char *path = uavs_is_standard(assembly->log->path) ? "stdin" : assembly->log->path;
    const char *slash = strrchr(path, '/');
    track->file = uavs_clean_text(arena, slash ? slash + 1 : path, strlen(path));
    const char *natural = track->file ? natural_name(assembly, track) : NULL;
    natural = natural ? uavs_clean_text(arena, natural, strlen(natural)) : NULL;
    const char *name = natural;
    for (size_t copy = 2; name && name_is_taken(assembly, name); copy++) {
        name = uavs_arena_printf(arena, "%s-%zu", natural, copy);
    }
    track->name = name;
    track->number = assembly->swarm->started_tracks++;
    return name && uavs_index_put(&assembly->swarm->scratch, &assembly->swarm->names, name, 0);
}
