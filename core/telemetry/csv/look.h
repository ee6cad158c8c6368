/* Settles what headers leave open, or get wrong, from the first rows of a table. */
#ifndef UAVS_TELEMETRY_CSV_LOOK_H
#define UAVS_TELEMETRY_CSV_LOOK_H

#include "telemetry/csv/layout.h"

/* Where one reading alone is plausible it is taken, with a doubt. Where several are, that is an
 * error. The grid is left where it was. */
enum uavs_status uavs_csv_look(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                               struct uavs_error *err);

#endif
