/* Logarithmic histograms of times in nanoseconds. Times under 512 ns have a bin each; above that,
 * each doubling has 256 equal bins, so no bin is wider than 0.4% of its lower edge. The binning is
 * part of the result file's format. */
#ifndef UAVS_BASE_HISTOGRAM_H
#define UAVS_BASE_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum {
    UAVS_OCTAVE_BITS = 8,
    UAVS_BINS = (64 - UAVS_OCTAVE_BITS) << UAVS_OCTAVE_BITS, /* enough for any int64_t */
};

/* An entry of a sparse histogram. Entries are in order of `bin`. */
struct uavs_bin {
    uint32_t bin;
    uint64_t count;
};

uint32_t uavs_bin_of(int64_t time_ns);

/* Bin b holds the times from uavs_bin_edge_ns(b) up to, and without, uavs_bin_edge_ns(b + 1). */
double uavs_bin_edge_ns(uint32_t bin);

/* Lists the bins of a dense histogram that are not empty, and returns how many there are. */
size_t uavs_histogram_compact(const int64_t *counts, size_t ncounts, struct uavs_bin *bins);

/* The time below which `share` of the samples lie, taking them as spread evenly within each bin,
 * and kept between the exact extremes. NaN without samples. */
double uavs_histogram_quantile_ns(const struct uavs_bin *bins, size_t nbins, double share,
                                  double min_ns, double max_ns);

#endif
