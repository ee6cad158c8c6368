#include "analysis/estimators/ranks.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* The odds of at most `most` successes. GSL's continued fraction stops converging for very many
 * trials, by when the normal approximation is good to a small part of a rank. */
static double binomial_odds(double most, double trials, double share)
{
    if (most < 0 || most >= trials) {
        return most >= trials;
    }
    double exact = gsl_cdf_beta_Q(share, most + 1, trials - most);
    if (!isnan(exact)) {
        return exact;
    }
    return gsl_cdf_gaussian_P(most + 0.5 - trials * share, sqrt(trials * share * (1 - share)));
}

/* The greatest rank, or 0, whose value is above the quantile with at most these odds. */
static double lower_rank(double count, double quantile, double odds)
{
    double low = 0;
    double high = count + 1;
    while (high - low > 1) {
        double rank = floor((low + high) / 2);
        *(binomial_odds(rank - 1, count, quantile) <= odds ? &low : &high) = rank;
    }
    return low;
}

struct uavs_ranks uavs_quantile_ranks(double count, double quantile, double confidence)
{
    double tail = (1 - confidence) / 2;
    return (struct uavs_ranks){lower_rank(count, quantile, tail),
                               count + 1 - lower_rank(count, 1 - quantile, tail)};
}

double uavs_wilks_size(double quantile, double confidence, double place)
{
    double too_few = place - 1;
    double enough = place;
    while (binomial_odds(place - 1, enough, 1 - quantile) > 1 - confidence) {
        too_few = enough;
        enough *= 2;
    }
    while (enough - too_few > 1) {
        double count = floor((too_few + enough) / 2);
        *(binomial_odds(place - 1, count, 1 - quantile) > 1 - confidence ? &too_few : &enough) =
            count;
    }
    return enough;
}

double uavs_quantile_needs(double quantile, double confidence)
{
    return uavs_wilks_size(fmax(quantile, 1 - quantile), (1 + confidence) / 2, 1);
}
