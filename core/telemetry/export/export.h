/* Reports written as tlog, TUM or KML (uavs-telemetry(1)).
 *
 *     struct uavs_export export = {.out = out, .recording = &recording};
 *     uavs_tlog_exporter.take(&export, track, report, err);    for each report
 *     uavs_tlog_exporter.finish(&export, err);                 always
 *
 * The owner of `out` checks it for write errors. */
#ifndef UAVS_TELEMETRY_EXPORT_EXPORT_H
#define UAVS_TELEMETRY_EXPORT_EXPORT_H

#include <stdio.h>

#include "telemetry/recording.h"

struct uavs_export {
    FILE *out;
    const char *source;                     /* for messages */
    const struct uavs_recording *recording; /* only its origin and UTC are read */
    void *state;                            /* the exporter's own; start from NULL */
};

struct uavs_exporter {
    enum uavs_status (*take)(struct uavs_export *export, const struct uavs_track *track,
                             const struct uavs_report *report, struct uavs_error *err);
    /* Writes what is left, and frees. */
    void (*finish)(struct uavs_export *export, struct uavs_error *err);
    bool needs_order; /* of time, across vehicles */
};

extern const struct uavs_exporter uavs_tlog_exporter, uavs_tum_exporter, uavs_kml_exporter;

/* The recording's origin or, with a warning, a stand-in. */
struct uavs_geodetic uavs_export_origin(const struct uavs_export *export, struct uavs_error *err);

/* Gives a sink the reports of a recording that was read whole, by time and then by track. */
enum uavs_status uavs_recording_replay(const struct uavs_recording *recording,
                                       struct uavs_report_sink sink, struct uavs_error *err);

#endif
