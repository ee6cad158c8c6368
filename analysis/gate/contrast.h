/* The change from one estimate to another, and its verdict. The interval is made of the two sides'
 * own and the correlation of their errors (MOVER: Zou and Donner, 2008), so it serves any kind of
 * gauge. For means it is the paired t interval, and for rates Newcombe's hybrid score interval. */
#ifndef UAVS_ANALYSIS_GATE_CONTRAST_H
#define UAVS_ANALYSIS_GATE_CONTRAST_H

#include "analysis/print/table.h"

/* In rising order of rank. */
enum uavs_gate_verdict { UAVS_GATE_PASS, UAVS_GATE_INCONCLUSIVE, UAVS_GATE_REGRESS };

const char *uavs_gate_verdict_name(enum uavs_gate_verdict verdict);

/* {0} is the constant 0. */
struct uavs_side {
    struct uavs_estimate estimate;
    double resolution; /* the part of the interval that is due to binning, and never cancels */
    double replicates;
    double trials; /* of a share whose interval is Wilson's; else 0 */
};

struct uavs_contrast {
    struct uavs_side before, after;
    double confidence;  /* of both sides */
    double correlation; /* 0 if they are independent */
    double pairs;       /* of two rates; else 0 */
    bool relative;      /* the change is a share of `before`, whose interval must exclude 0 */
    double least, most; /* the changes that pass; either may be infinite */
    bool strict;        /* those two themselves do not pass */
};

/* An end is NaN where one that it needs is. */
struct uavs_estimate uavs_contrast_change(const struct uavs_contrast *contrast);

enum uavs_gate_verdict uavs_contrast_judge(const struct uavs_contrast *contrast,
                                           struct uavs_estimate change);

/* The replicates a side that give a verdict four times in five, if the change is as it was
 * measured. NaN if no number that a study can have will do. */
double uavs_contrast_needed(const struct uavs_contrast *contrast);

#endif
