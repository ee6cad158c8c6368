/* A ground station's log of MAVLink 2. */
#include <stdlib.h>

#include "telemetry/export/export.h"
#include "telemetry/export/teller.h"

/* A flight without a date starts at the GPS epoch, 1980-01-06, as an unset receiver does. */
static const int64_t UNDATED_NS = INT64_C(315964800) * UAVS_NS_PER_S;

struct system {
    bool used;
    size_t track;
    uint8_t sequence;
    int64_t next_beat_ns;
    struct uavs_report last;
};

struct tlog {
    FILE *out;
    struct system systems[UAVS_MOST_SYSTEMS + 1];
    struct uavs_teller teller;
    uint64_t stamp_us; /* of the report that is being written */
};

static void write_frame(void *context, const struct uavs_mavlink_frame *said)
{
    struct tlog *tlog = context;
    struct uavs_mavlink_frame frame = *said;
    uint8_t record[UAVS_TLOG_STAMP_BYTES + UAVS_MAVLINK_MAX_FRAME];
    frame.sequence = tlog->systems[frame.system].sequence++;
    uavs_tlog_put_stamp(record, tlog->stamp_us);
    size_t size = uavs_mavlink_encode(&frame, record + UAVS_TLOG_STAMP_BYTES);
    fwrite(record, 1, UAVS_TLOG_STAMP_BYTES + size, tlog->out);
}

/* A vehicle that is named by a free system id keeps it; others take the lowest. 0 if none is left.
 */
static uint8_t system_of(const struct tlog *tlog, const struct uavs_track *track)
{
    uint8_t lowest_free = 0;
    for (uint8_t id = UAVS_MOST_SYSTEMS; id > 0; id--) {
        if (tlog->systems[id].used && tlog->systems[id].track == track->number) {
            return id;
        }
        lowest_free = tlog->systems[id].used ? lowest_free : id;
    }
    char *end;
    long own = strtol(track->name, &end, 10);
    return !*end && own > 0 && own <= UAVS_MOST_SYSTEMS && !tlog->systems[own].used ? (uint8_t)own
                                                                                    : lowest_free;
}

static void send_report(struct tlog *tlog, struct system *system, const struct uavs_track *track)
{
    const struct uavs_report *report = tlog->teller.report;
    bool first = !system->used;
    if (first) {
        *system = (struct system){true, track->number, .last = *report};
    }
    bool beats = report->time_ns >= system->next_beat_ns;
    if (beats || (report->armed == 0) != (system->last.armed == 0)) {
        uavs_tell_heartbeat(&tlog->teller, track->rotors, (struct uavs_mav_mode){0});
        system->next_beat_ns = (report->time_ns / UAVS_NS_PER_S + 1) * UAVS_NS_PER_S;
    }
    if (first) {
        uavs_tell_name(&tlog->teller, track->name);
    }
    if (beats) {
        uavs_tell_home(&tlog->teller);
    }
    uavs_tell_state(&tlog->teller, &system->last);
    system->last = *report;
}

static enum uavs_status take(struct uavs_export *export, const struct uavs_track *track,
                             const struct uavs_report *report, struct uavs_error *err)
{
    struct tlog *tlog = export->state;
    if (!tlog) {
        tlog = export->state = calloc(1, sizeof *tlog);
        if (!tlog) {
            return uavs_no_memory(err);
        }
        tlog->out = export->out;
        tlog->teller =
            (struct uavs_teller){write_frame, tlog, uavs_export_origin(export, err),
                                 .frame = {.version = 2, .component = UAVS_AUTOPILOT_COMPONENT}};
    }
    tlog->teller.frame.system = system_of(tlog, track);
    if (tlog->teller.frame.system == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(export->source),
                         "it has more than %d vehicles, which is all that MAVLink can tell apart; "
                         "use --format csv, or --vehicle",
                         UAVS_MOST_SYSTEMS);
    }
    const struct uavs_recording *recording = export->recording;
    int64_t start_ns = recording->has_utc ? recording->start_utc_ns : UNDATED_NS;
    tlog->stamp_us = (uint64_t)(start_ns + report->time_ns) / UAVS_NS_PER_US;
    tlog->teller.report = report;
    send_report(tlog, &tlog->systems[tlog->teller.frame.system], track);
    return UAVS_OK;
}

static void finish(struct uavs_export *export, struct uavs_error *err)
{
    (void)err;
    free(export->state);
}

const struct uavs_exporter uavs_tlog_exporter = {take, finish, .needs_order = true};
