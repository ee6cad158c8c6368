/* A condition on a column of `runs`, as --where gives it: loss=0,2%  branch!=return  breeze<4m/s */
#ifndef UAVS_ANALYSIS_SAMPLE_CONDITION_H
#define UAVS_ANALYSIS_SAMPLE_CONDITION_H

#include "analysis/sample/sample.h"

/* A run's value in a column. With neither, it has none. */
struct uavs_datum {
    const char *text; /* or NULL */
    double number;    /* or NaN */
};

struct uavs_condition {
    const char *column;
    bool less, equal, more; /* the outcomes that meet it */
    struct uavs_datum *values;
    size_t nvalues; /* several only for = and != */
};

/* All that it makes lives in the sample's arena. */
enum uavs_status uavs_condition_parse(struct uavs_sample *sample, const char *text,
                                      struct uavs_condition *condition, struct uavs_error *err);

/* A run without a value meets no condition. */
bool uavs_condition_holds(const struct uavs_condition *condition, struct uavs_datum datum);

/* The column of `runs` that an option names; an error offers the nearest. */
enum uavs_status uavs_column_named(const struct uavs_sample *sample, const char *option,
                                   const char *name, const struct uavs_stored_column **column,
                                   struct uavs_error *err);

/* Reads a quantity as a number in the column's unit. */
enum uavs_status uavs_column_number(const struct uavs_stored_column *column, const char *option,
                                    const char *text, double *number, struct uavs_error *err);

/* Refuses the first name of --y that is not `offered`, as no `sort` of thing that `verb` shows. */
enum uavs_status uavs_names_check(struct uavs_names named, struct uavs_names offered,
                                  const char *sort, const char *verb, struct uavs_error *err);

#endif
