/* The trajectory format of the TUM RGB-D benchmark: a time and a pose on each line. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "telemetry/export/export.h"

struct tum {
    size_t track;
    size_t unturned; /* poses without an attitude */
};

static enum uavs_status take(struct uavs_export *export, const struct uavs_track *track,
                             const struct uavs_report *report, struct uavs_error *err)
{
    static const double identity[] = {1, 0, 0, 0};
    struct tum *tum = export->state;
    if (!tum) {
        tum = export->state = calloc(1, sizeof *tum);
        if (!tum) {
            return uavs_no_memory(err);
        }
        tum->track = track->number;
        fputs("# timestamp tx ty tz qx qy qz qw\n", export->out);
    }
    if (track->number != tum->track) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(export->source),
                         "it has several vehicles, and a TUM file holds one; choose, as with "
                         "--vehicle %s",
                         track->name);
    }
    const struct uavs_recording *recording = export->recording;
    int64_t time_ns = report->time_ns + (recording->has_utc ? recording->start_utc_ns : 0);
    fprintf(export->out, "%" PRId64 ".%09" PRId64, time_ns / UAVS_NS_PER_S,
            time_ns % UAVS_NS_PER_S);

    bool turned = !isnan(report->attitude[0]);
    const double *q = turned ? report->attitude : identity;
    const struct uavs_vec3 at_m = report->position_m;
    const double pose[] = {at_m.x, at_m.y, at_m.z, q[1], q[2], q[3], q[0]};
    for (size_t i = 0; i < UAVS_COUNT(pose); i++) {
        fprintf(export->out, " %s", uavs_digits(pose[i] + 0.0).text);
    }
    fputc('\n', export->out);
    tum->unturned += !turned;
    return UAVS_OK;
}

static void finish(struct uavs_export *export, struct uavs_error *err)
{
    const struct tum *tum = export->state;
    if (tum && tum->unturned > 0) {
        uavs_warn(err, UAVS_IN_FILE(export->source),
                  "no attitude is known at %zu of its positions, so their quaternion is 0 0 0 1; "
                  "--format csv leaves it empty",
                  tum->unturned);
    }
    free(export->state);
}

const struct uavs_exporter uavs_tum_exporter = {take, finish, .needs_order = false};
