/* Tables as flight logs: Airdata, Litchi, TUM, EuRoC, our own, and any CSV (uavs-telemetry(1)). */
#ifndef UAVS_TELEMETRY_CSV_READER_H
#define UAVS_TELEMETRY_CSV_READER_H

#include "telemetry/intake.h"

extern const struct uavs_log_reader uavs_csv_format;

#endif
