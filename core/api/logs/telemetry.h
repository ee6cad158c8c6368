/* What uavs-telemetry(1) does: flight logs and traced runs as tables, and in other formats. */
#ifndef UAVS_API_LOGS_TELEMETRY_H
#define UAVS_API_LOGS_TELEMETRY_H

#include "analysis/sample/sample.h"
#include "telemetry/recording.h"

/* Adds a row for each vehicle of each log, which is read by itself. A log that fails does not stop
 * the others. */
enum uavs_status uavs_tabulate_logs(const struct uavs_log *logs, size_t nlogs,
                                    struct uavs_table *table, struct uavs_error *err);

struct uavs_link_request {
    struct uavs_names senders; /* SYSTEM, SYSTEM.COMPONENT or "all"; none for the vehicles */
    int64_t every_ns;          /* 0 for one row over the whole log */
};

/* Adds the loss and delay over time of each tlog's senders. A log that fails does not stop the
 * others. */
enum uavs_status uavs_tabulate_links(const struct uavs_log *logs, size_t nlogs,
                                     const struct uavs_link_request *request,
                                     struct uavs_table *table, struct uavs_error *err);

/* In the order of UAVS_TRACK_FORMATS. */
enum uavs_track_format { UAVS_TO_CSV, UAVS_TO_TLOG, UAVS_TO_TUM, UAVS_TO_KML };
#define UAVS_TRACK_FORMATS "csv tlog tum kml"

struct uavs_conversion {
    enum uavs_track_format format;
    struct uavs_names fields;           /* for CSV: groups of columns, or columns */
    const char *vehicle;                /* or NULL for all */
    const struct uavs_geodetic *origin; /* or NULL */
    uint64_t run;                       /* of a result file, or UAVS_EVERY_RUN for its first */
    FILE *out;                          /* its owner checks it for write errors */
};

enum uavs_status uavs_convert_logs(const struct uavs_conversion *conversion,
                                   const struct uavs_log *logs, size_t nlogs,
                                   struct uavs_error *err);
enum uavs_status uavs_convert_results(const struct uavs_conversion *conversion, const char *path,
                                      struct uavs_error *err);

#endif
