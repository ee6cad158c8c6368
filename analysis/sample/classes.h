/* The classes into which a column that differs from run to run is cut: its values if they are few
 * or are text, and else ranges. */
#ifndef UAVS_ANALYSIS_SAMPLE_CLASSES_H
#define UAVS_ANALYSIS_SAMPLE_CLASSES_H

#include "analysis/sample/condition.h"

struct uavs_classes {
    const struct uavs_stored_column *column;
    struct uavs_setting *settings; /* in order */
    size_t count;
    double *edges; /* count + 1 of them; NULL unless the classes are ranges */
};

/* `edges` is "A:B:C" or NULL. Everything lives in the sample's arena. */
enum uavs_status uavs_classes_find(struct uavs_sample *sample,
                                   const struct uavs_stored_column *column, const char *edges,
                                   struct uavs_classes *classes, struct uavs_error *err);

/* A range holds its lower edge, and the last its upper edge too. UAVS_NO_GROUP for none. */
size_t uavs_class_of(const struct uavs_classes *classes, struct uavs_datum datum);

#endif
