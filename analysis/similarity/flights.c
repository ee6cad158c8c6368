#include "analysis/similarity/flights.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/listing.h"
#include "base/file.h"
#include "store/recipe.h"
#include "store/source.h"
#include "telemetry/spool.h"

/* Tells a result file from a log. A stream is copied first, as it is read more than once. */
static enum uavs_status inspect(struct uavs_compared_flight *flight, int fd, struct uavs_error *err)
{
    bool standard = uavs_is_standard(flight->log.path);
    struct stat about;
    if (isatty(fd)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(flight->source),
                         "it is a terminal; name a file, or pipe one in");
    }
    if (standard || (fstat(fd, &about) == 0 && S_ISFIFO(about.st_mode))) {
        const char *name = standard ? "stdin" : uavs_base_name(flight->log.path);
        if (!uavs_scratch_open(&flight->scratch, name) ||
            !uavs_spool(fd, flight->scratch.fd, flight->log.map)) {
            return uavs_scratch_failure(flight->source, err);
        }
        flight->log.path = flight->scratch.path;
        fd = flight->scratch.fd;
    }
    flight->is_run = uavs_seems_hdf5(fd, 0);
    return UAVS_OK;
}

static enum uavs_status identify(struct uavs_compared_flight *flight, struct uavs_error *err)
{
    const char *path = flight->log.path;
    bool standard = uavs_is_standard(path);
    flight->source = uavs_input_name(path);
    int fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(flight->source), "cannot read it: %s",
                         strerror(errno));
    }
    enum uavs_status status = inspect(flight, fd, err);
    close(fd);
    return status;
}

static enum uavs_status read_run(struct uavs_compared_flight *flight, struct uavs_error *err)
{
    struct uavs_results *results = &flight->results;
    struct uavs_where at = UAVS_IN_FILE(flight->source);
    UAVS_TRY(uavs_results_open(results, flight->log.path, err));
    results->source = flight->source;
    struct uavs_source *source = uavs_arena_alloc(&flight->sample.arena, 1, sizeof *source);
    if (!source) {
        return uavs_no_memory(err);
    }
    *source = (struct uavs_source){flight->source, .results = results};
    flight->sample.sources = source;
    flight->sample.nsources = 1;
    UAVS_TRY(uavs_sample_need(&flight->sample, UAVS_NEED_TRACE, err));
    uint64_t first, last;
    UAVS_TRY(uavs_stored_runs(&results->trace, &first, &last, err));
    if (flight->run == UAVS_EVERY_RUN && last - first >= uavs_runs_per_history(&results->forks)) {
        uavs_warn(err, at,
                  "it has several traced runs, and run %" PRIu64 " is compared; choose with --run",
                  first);
    }
    flight->run = flight->run == UAVS_EVERY_RUN ? first : flight->run;
    flight->recording = (struct uavs_recording){.has_origin = results->has_origin,
                                                .origin = results->origin,
                                                .has_utc = results->has_utc,
                                                .start_utc_ns = results->start_utc_ns};
    UAVS_TRY(uavs_results_replays(results, &flight->replays, err));
    return uavs_tracks_add(&flight->sample, source, flight->run, UINT64_MAX, &flight->tracks, err);
}

/* Finds only whether the log has a place on Earth. Its warnings come when it is read. */
static void survey_log(struct uavs_compared_flight *flight)
{
    struct uavs_error unsaid = {0};
    uavs_recording_stream(&flight->recording, &flight->log, 1, NULL, (struct uavs_report_sink){0},
                          &unsaid);
    uavs_error_free(&unsaid);
}

static enum uavs_status read_log(struct uavs_compared_flight *flight,
                                 const struct uavs_geodetic *origin, struct uavs_error *err)
{
    struct uavs_recording *recording = &flight->recording;
    struct uavs_arena *arena = &flight->sample.arena;
    bool placed = recording->has_origin;
    struct uavs_log log = flight->log;
    log.has_offset = false; /* align_clocks applies it */
    uavs_recording_free(recording);
    UAVS_TRY(uavs_recording_read(recording, &log, 1, origin, err));
    recording->has_origin = placed;
    for (size_t i = 0; i < recording->ntracks; i++) {
        const struct uavs_track *track = &recording->tracks[i];
        struct uavs_fix *fixes = uavs_arena_alloc(arena, track->nreports, sizeof *fixes);
        struct uavs_path *path = UAVS_APPEND(arena, flight->tracks.paths, flight->tracks.npaths);
        if (!fixes || !path) {
            return uavs_no_memory(err);
        }
        for (size_t k = 0; k < track->nreports; k++) {
            const struct uavs_report *report = &track->reports[k];
            fixes[k] = (struct uavs_fix){uavs_seconds(report->time_ns), report->position_m};
        }
        *path =
            (struct uavs_path){.vehicle = track->name, .fixes = fixes, .nfixes = track->nreports};
    }
    return UAVS_OK;
}

/* `frame` is the flight whose origin both have, or NULL. */
static enum uavs_status place_log(struct uavs_compared_flight *flight,
                                  const struct uavs_compared_flight *other,
                                  const struct uavs_compared_flight *frame, struct uavs_text *notes,
                                  struct uavs_error *err)
{
    struct uavs_geodetic origin = frame ? frame->recording.origin : (struct uavs_geodetic){0};
    bool placed = flight->recording.has_origin;
    bool other_starts_at_zero = other->is_run ? other->replays && !other->recording.has_origin
                                              : other->recording.has_origin;
    if (placed ? other->recording.has_origin : !other_starts_at_zero) {
        return read_log(flight, &origin, err);
    }
    uavs_text_printf(notes,
                     "The first position of %s is put at 0 0 0, as %s has no place on Earth.\n",
                     flight->source, placed ? other->source : "it");
    return read_log(flight, NULL, err);
}

static void move_to_frame(struct uavs_compared_flight *flight, struct uavs_geodetic origin)
{
    struct uavs_geodetic own = flight->recording.origin;
    if (own.lat_deg == origin.lat_deg && own.lon_deg == origin.lon_deg &&
        own.alt_m == origin.alt_m) {
        return;
    }
    for (size_t i = 0; i < flight->tracks.npaths; i++) {
        struct uavs_path *path = &flight->tracks.paths[i];
        for (size_t k = 0; k < path->nfixes; k++) {
            path->fixes[k].at_m = uavs_to_local(origin, uavs_to_geodetic(own, path->fixes[k].at_m));
        }
    }
}

static enum uavs_status align_frames(struct uavs_compared_flight flights[2],
                                     struct uavs_text *notes, struct uavs_error *err)
{
    const struct uavs_compared_flight *frame = NULL;
    if (flights[0].recording.has_origin && flights[1].recording.has_origin) {
        frame = &flights[flights[1].is_run && !flights[0].is_run];
        struct uavs_geodetic origin = frame->recording.origin;
        uavs_text_printf(notes, "Places are on Earth, from the origin of %s: %.7f, %.7f, %.2f m.\n",
                         frame->source, origin.lat_deg, origin.lon_deg, origin.alt_m);
    }
    size_t said = notes->length;
    for (size_t side = 0; side < 2; side++) {
        if (!flights[side].is_run) {
            UAVS_TRY(place_log(&flights[side], &flights[!side], frame, notes, err));
        } else if (frame) {
            move_to_frame(&flights[side], frame->recording.origin);
        }
    }
    if (!frame && notes->length == said) {
        uavs_text_add(notes, "Places are x, y and z as each has them.\n");
    }
    return UAVS_OK;
}

static double end_s(const struct uavs_compared_flight *flight)
{
    double last_s = 0;
    for (size_t i = 0; i < flight->tracks.npaths; i++) {
        const struct uavs_path *path = &flight->tracks.paths[i];
        last_s = uavs_max(last_s, path->fixes[path->nfixes - 1].t_s);
    }
    return last_s;
}

/* Gives the time of the second flight's zero on the clock of the first. */
static int64_t lag_ns(const struct uavs_compared_flight flights[2], const char **reason)
{
    const struct uavs_recording *a = &flights[0].recording;
    const struct uavs_recording *b = &flights[1].recording;
    if (flights[0].log.has_offset || flights[1].log.has_offset) {
        *reason = "as --offset says";
        return flights[1].log.offset_ns - flights[0].log.offset_ns;
    }
    if (!a->has_utc || !b->has_utc) {
        *reason = "as they do not both have UTC";
        return 0;
    }
    int64_t by_utc_ns;
    bool meet = !__builtin_sub_overflow(b->start_utc_ns, a->start_utc_ns, &by_utc_ns) &&
                uavs_seconds(by_utc_ns) <= end_s(&flights[0]) &&
                -uavs_seconds(by_utc_ns) <= end_s(&flights[1]);
    *reason = meet ? "by UTC" : "as they share no time in UTC";
    return meet ? by_utc_ns : 0;
}

/* In whole nanoseconds, so that samples of one instant stay at one time. */
static void align_clocks(struct uavs_compared_flight flights[2], struct uavs_text *notes)
{
    const char *reason;
    double shift_ns = (double)lag_ns(flights, &reason);
    uavs_text_printf(notes, "Time 0 of %s is at %s s of %s, %s.\n", flights[1].source,
                     uavs_digits(shift_ns / UAVS_NS_PER_S).text, flights[0].source, reason);
    for (size_t i = 0; i < flights[1].tracks.npaths; i++) {
        struct uavs_path *path = &flights[1].tracks.paths[i];
        for (size_t k = 0; k < path->nfixes; k++) {
            path->fixes[k].t_s =
                (rint(path->fixes[k].t_s * UAVS_NS_PER_S) + shift_ns) / UAVS_NS_PER_S;
        }
    }
}

static int by_name(const void *first, const void *second)
{
    return strverscmp(((const struct uavs_path *)first)->vehicle,
                      ((const struct uavs_path *)second)->vehicle);
}

static enum uavs_status read_both(struct uavs_compared_flight flights[2], struct uavs_text *notes,
                                  struct uavs_error *err)
{
    for (struct uavs_compared_flight *flight = flights; flight < flights + 2; flight++) {
        UAVS_TRY(identify(flight, err));
        if (flight->is_run) {
            UAVS_TRY(read_run(flight, err));
        } else {
            survey_log(flight);
        }
    }
    return align_frames(flights, notes, err);
}

enum uavs_status uavs_flights_read(struct uavs_compared_flight flights[2], struct uavs_text *notes,
                                   struct uavs_error *err)
{
    enum uavs_status status = read_both(flights, notes, err);
    for (struct uavs_compared_flight *flight = flights; flight < flights + 2; flight++) {
        uavs_error_rename(err, flight->scratch.path, flight->source);
        uavs_scratch_remove(&flight->scratch);
    }
    UAVS_TRY(status);
    for (struct uavs_compared_flight *flight = flights; flight < flights + 2; flight++) {
        struct uavs_tracks *tracks = &flight->tracks;
        if (tracks->npaths == 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(flight->source),
                             "its trace has no vehicle; add a <swarm> to the scenario");
        }
        qsort(tracks->paths, tracks->npaths, sizeof *tracks->paths, by_name);
    }
    align_clocks(flights, notes);
    return UAVS_OK;
}

void uavs_flight_free(struct uavs_compared_flight *flight)
{
    uavs_scratch_remove(&flight->scratch);
    uavs_recording_free(&flight->recording);
    uavs_sample_free(&flight->sample);
    uavs_results_close(&flight->results);
}
