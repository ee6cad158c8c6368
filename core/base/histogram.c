#include "base/histogram.h"

#include "base/maths.h"

enum { OCTAVE = 1 << UAVS_OCTAVE_BITS };

uint32_t uavs_bin_of(int64_t time_ns)
{
    if (time_ns < OCTAVE) {
        return (uint32_t)time_ns;
    }
    uint32_t shift = (uint32_t)(63 - __builtin_clzll((uint64_t)time_ns) - UAVS_OCTAVE_BITS);
    return shift * OCTAVE + (uint32_t)(time_ns >> shift);
}

double uavs_bin_edge_ns(uint32_t bin)
{
    if (bin < OCTAVE) {
        return bin;
    }
    return ldexp(OCTAVE + bin % OCTAVE, (int)(bin / OCTAVE) - 1);
}

size_t uavs_histogram_compact(const int64_t *counts, size_t ncounts, struct uavs_bin *bins)
{
    size_t nbins = 0;
    for (size_t i = 0; i < ncounts; i++) {
        if (counts[i] > 0) {
            bins[nbins++] = (struct uavs_bin){(uint32_t)i, (uint64_t)counts[i]};
        }
    }
    return nbins;
}

double uavs_histogram_quantile_ns(const struct uavs_bin *bins, size_t nbins, double share,
                                  double min_ns, double max_ns)
{
    uint64_t total = 0;
    for (size_t i = 0; i < nbins; i++) {
        total += bins[i].count;
    }
    double rank = share * (double)total;
    uint64_t below = 0;
    for (size_t i = 0; i < nbins; i++) {
        if (bins[i].count > 0 && (double)(below + bins[i].count) >= rank) {
            double low_ns = uavs_max(uavs_bin_edge_ns(bins[i].bin), min_ns);
            double high_ns = uavs_min(uavs_bin_edge_ns(bins[i].bin + 1), max_ns);
            double part = (rank - (double)below) / (double)bins[i].count;
            return uavs_clamp(low_ns + part * (high_ns - low_ns), min_ns, max_ns);
        }
        below += bins[i].count;
    }
    return NAN;
}
