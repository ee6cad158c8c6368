#include "analysis/estimators/quantiles.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/units.h"

struct uavs_quantiles uavs_usual_quantiles(void)
{
    static const double shares[] = {0.5, 0.95, 0.99};
    return (struct uavs_quantiles){shares, UAVS_COUNT(shares)};
}

struct uavs_digits uavs_quantile_name(double share)
{
    struct uavs_digits name;
    snprintf(name.text, sizeof name.text, "p%.12g_ms", 100 * share);
    return name;
}

double uavs_quantile_named(const char *name)
{
    double percent;
    const char *end = *name == 'p' ? uavs_number_scan(name + 1, &percent) : NULL;
    if (!end || strcmp(end, "_ms") != 0) {
        return NAN;
    }
    return fmin(percent, 100 - percent) / 100 >= UAVS_LEAST_TAIL ? percent / 100 : NAN;
}
