/* A traced run as the reports that its vehicles would have sent. */
#ifndef UAVS_API_LOGS_TRACE_REPORTS_H
#define UAVS_API_LOGS_TRACE_REPORTS_H

#include "store/results.h"
#include "telemetry/recording.h"

/* Gives them to the sink in order of time. Obstacles send none. A vehicle's home is the ground
 * below its first position, and its setpoints are those of its arbiter, if they were traced. */
enum uavs_status uavs_trace_reports(const struct uavs_results *results, uint64_t run,
                                    struct uavs_report_sink sink, struct uavs_error *err);

#endif
