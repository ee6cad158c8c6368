/* Reads each log twice. A survey finds where and when it starts, which settles the clock and the
 * frame; then its reports can be passed on as they come. */
#include "telemetry/assembly.h"

#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "telemetry/feed.h"

static enum uavs_status check_stream(const struct uavs_assembly *assembly, struct uavs_error *err)
{
    if (assembly->stream.failure) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(assembly->log->path), "cannot read it: %s",
                         strerror(assembly->stream.failure));
    }
    return UAVS_OK;
}

static enum uavs_status identify(struct uavs_assembly *assembly, struct uavs_error *err)
{
    struct uavs_where at = UAVS_IN_FILE(assembly->log->path);
    size_t size = uavs_stream_peek(&assembly->stream, UAVS_SNIFF_BYTES);
    UAVS_TRY(check_stream(assembly, err));
    if (size == 0) {
        return uavs_fail(err, UAVS_EINPUT, at, "it is empty, and so has no position");
    }
    size = size < UAVS_SNIFF_BYTES ? size : UAVS_SNIFF_BYTES;
    assembly->format = uavs_format_of(assembly->stream.at, size);
    if (!assembly->format) {
        return uavs_fail(
            err, UAVS_EINPUT, at, "not a flight log of a known format; %s",
            uavs_format_remedy(
                assembly->stream.at, size,
                "give a ULog, a .tlog, a DataFlash log or a table of times and positions"));
    }
    if (assembly->log->map && !assembly->format->takes_map) {
        return uavs_fail(err, UAVS_EINPUT, at, "a %s log has no columns to map; leave out --map",
                         assembly->format->name);
    }
    return UAVS_OK;
}

static enum uavs_status run_reader(struct uavs_assembly *assembly, struct uavs_error *err)
{
    struct uavs_swarm *swarm = assembly->swarm;
    struct uavs_intake intake = {
        .log = assembly->log,
        .stream = &assembly->stream,
        .err = err,
        .arena = assembly->surveying ? &swarm->scratch : &swarm->recording->arena,
        .source = assembly->source,
        .assembly = assembly,
    };
    assembly->drafts = (struct uavs_drafts){0};
    assembly->ndrops = 0;
    uavs_stream_seek(&assembly->stream, 0);
    enum uavs_status status = assembly->format->read(&intake);
    UAVS_TRY(check_stream(assembly, err));
    return status == UAVS_OK ? uavs_intake_finish(&intake) : status;
}

/* Tries the format's sources in turn. If none has a position, the first is read aloud, so that the
 * user learns what was wrong with it. */
static enum uavs_status survey(struct uavs_assembly *assembly, struct uavs_error *err)
{
    UAVS_TRY(uavs_stream_open(&assembly->stream, assembly->log->path, assembly->log->map, err));
    UAVS_TRY(identify(assembly, err));
    assembly->surveying = true;
    for (; assembly->source <= assembly->format->fallbacks; assembly->source++) {
        struct uavs_error unheard = {0};
        assembly->start = (struct uavs_log_start){0};
        enum uavs_status status = run_reader(assembly, &unheard);
        uavs_error_free(&unheard);
        if (status == UAVS_ENOMEM) {
            return uavs_no_memory(err);
        }
        if (assembly->start.has_position) {
            assembly->surveying = false;
            assembly->surveyed = assembly->drafts;
            assembly->drafts = (struct uavs_drafts){0};
            return UAVS_OK;
        }
    }
    assembly->source = 0;
    UAVS_TRY(run_reader(assembly, err));
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(assembly->log->path),
                     "no valid position in this %s log; give the log of a flight that had a fix",
                     assembly->format->name);
}

static enum uavs_status check_logs(const struct uavs_log *logs, size_t nlogs,
                                   struct uavs_error *err)
{
    const int64_t max_offset_ns = INT64_C(1) << 59; /* 18 years */
    for (size_t i = 0; i < nlogs; i++) {
        struct uavs_where at = UAVS_IN_FILE(logs[i].path);
        if (logs[i].has_offset &&
            (logs[i].offset_ns > max_offset_ns || logs[i].offset_ns < -max_offset_ns)) {
            return uavs_fail(err, UAVS_EINPUT, at,
                             "the offset is too large; count it from the start of the first log");
        }
        for (size_t k = 0; k < i; k++) {
            if (uavs_is_standard(logs[i].path) && uavs_is_standard(logs[k].path)) {
                return uavs_fail(err, UAVS_EINPUT, at,
                                 "standard input can be read only once; give the others as files");
            }
            if (logs[i].name && logs[k].name && strcmp(logs[i].name, logs[k].name) == 0) {
                return uavs_fail(err, UAVS_EINPUT, at,
                                 "%s has the name '%s' too; give each log its own", logs[k].path,
                                 logs[i].name);
            }
        }
    }
    return nlogs ? UAVS_OK : uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "no log; name at least one");
}

static enum uavs_status read_logs(struct uavs_swarm *swarm, const struct uavs_geodetic *origin,
                                  struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < swarm->nlogs; i++) {
        status = uavs_first_failure(status, survey(&swarm->logs[i], err));
        if (!swarm->logs[i].stream.once) { /* a large swarm would run out of descriptors */
            uavs_stream_close(&swarm->logs[i].stream);
        }
    }
    UAVS_TRY(status);
    uavs_swarm_align(swarm, origin, err);
    for (size_t i = 0; i < swarm->nlogs; i++) {
        struct uavs_assembly *assembly = &swarm->logs[i];
        if (!assembly->stream.once) {
            UAVS_TRY(
                uavs_stream_open(&assembly->stream, assembly->log->path, assembly->log->map, err));
        }
        UAVS_TRY(run_reader(assembly, err));
        uavs_stream_close(&assembly->stream);
    }
    uavs_swarm_compare(swarm, err);
    return UAVS_OK;
}

static int by_start_and_name(const void *left, const void *right)
{
    const struct uavs_track *a = left, *b = right;
    if (a->summary.first_ns != b->summary.first_ns) {
        return a->summary.first_ns < b->summary.first_ns ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

/* Hands the tracks, and with them their reports, to the recording. */
static enum uavs_status publish(struct uavs_swarm *swarm, struct uavs_error *err)
{
    struct uavs_recording *recording = swarm->recording;
    if (swarm->started_tracks == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(swarm->logs[0].log->path),
                         "its positions were gone at the second reading; copy it, and try again");
    }
    recording->tracks =
        uavs_arena_alloc(&recording->arena, swarm->started_tracks, sizeof *recording->tracks);
    if (!recording->tracks) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < swarm->nlogs; i++) {
        for (size_t k = 0; k < swarm->logs[i].drafts.count; k++) {
            struct uavs_track *track = &swarm->logs[i].drafts.all[k]->track;
            if (track->summary.samples == 0) {
                continue;
            }
            recording->tracks[recording->ntracks++] = *track;
            track->reports = NULL;
            if (track->summary.last_ns > recording->end_ns) {
                recording->end_ns = track->summary.last_ns;
            }
        }
    }
    qsort(recording->tracks, recording->ntracks, sizeof *recording->tracks, by_start_and_name);
    return UAVS_OK;
}

static void free_swarm(struct uavs_swarm *swarm)
{
    for (size_t i = 0; i < swarm->nlogs; i++) {
        uavs_stream_close(&swarm->logs[i].stream);
        for (size_t k = 0; k < swarm->logs[i].drafts.count; k++) {
            free(swarm->logs[i].drafts.all[k]->track.reports);
            free(swarm->logs[i].drafts.all[k]->sketch.points);
        }
    }
    uavs_arena_free(&swarm->scratch);
}

static enum uavs_status assemble(struct uavs_swarm *swarm, const struct uavs_log *logs,
                                 const struct uavs_geodetic *origin, struct uavs_error *err)
{
    *swarm->recording = (struct uavs_recording){0};
    UAVS_TRY(check_logs(logs, swarm->nlogs, err));
    swarm->logs = uavs_arena_alloc(&swarm->scratch, swarm->nlogs, sizeof *swarm->logs);
    if (!swarm->logs) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < swarm->nlogs; i++) {
        swarm->logs[i] = (struct uavs_assembly){.swarm = swarm, .log = &logs[i], .stream.fd = -1};
    }
    enum uavs_status status = read_logs(swarm, origin, err);
    if (status == UAVS_OK) {
        status = publish(swarm, err);
    }
    free_swarm(swarm);
    return status;
}

enum uavs_status uavs_recording_read(struct uavs_recording *recording, const struct uavs_log *logs,
                                     size_t nlogs, const struct uavs_geodetic *origin,
                                     struct uavs_error *err)
{
    struct uavs_swarm swarm = {.recording = recording, .nlogs = nlogs, .keeps = true};
    return assemble(&swarm, logs, origin, err);
}

enum uavs_status uavs_recording_stream(struct uavs_recording *recording,
                                       const struct uavs_log *logs, size_t nlogs,
                                       const struct uavs_geodetic *origin,
                                       struct uavs_report_sink sink, struct uavs_error *err)
{
    struct uavs_swarm swarm = {.recording = recording, .nlogs = nlogs, .sink = sink};
    return assemble(&swarm, logs, origin, err);
}

void uavs_recording_free(struct uavs_recording *recording)
{
    if (recording->feed) {
        uavs_feed_free(recording->feed);
    } else {
        for (size_t i = 0; i < recording->ntracks; i++) {
            free(recording->tracks[i].reports);
        }
    }
    uavs_arena_free(&recording->arena);
    *recording = (struct uavs_recording){0};
}
