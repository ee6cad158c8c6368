#include "analysis/gate/contrast.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "analysis/estimators/estimate.h"

enum { DOWN = -1, UP = 1 };

const char *uavs_gate_verdict_name(enum uavs_gate_verdict verdict)
{
    static const char *const names[] = {"pass", "inconclusive", "regress"};
    return names[verdict];
}

/* How far chance may have moved a side in one direction. */
static double arm(const struct uavs_side *side, double direction)
{
    struct uavs_estimate estimate = side->estimate;
    double length = direction > 0 ? estimate.hi - estimate.value : estimate.value - estimate.lo;
    return length < side->resolution ? 0 : length - side->resolution;
}

static double rate_variance(const struct uavs_side *side)
{
    return side->estimate.value * (1 - side->estimate.value) * side->replicates;
}

/* That of two rates takes Newcombe's (1998) correction for continuity. */
static double correlation_of(const struct uavs_contrast *contrast)
{
    if (contrast->pairs == 0 || contrast->correlation <= 0) {
        return contrast->correlation;
    }
    double scale = sqrt(rate_variance(&contrast->before) * rate_variance(&contrast->after));
    return fmax(0, contrast->correlation - 1 / (2 * scale));
}

/* One end of the interval of after - weight * before. */
static double bound(const struct uavs_contrast *contrast, double weight, double direction)
{
    const struct uavs_side *before = &contrast->before;
    const struct uavs_side *after = &contrast->after;
    double a = arm(after, direction);
    double b = fabs(weight) * arm(before, -direction * weight);
    double r = weight < 0 ? -correlation_of(contrast) : correlation_of(contrast);
    double reach = sqrt((a - b) * (a - b) + 2 * (1 - r) * a * b);
    if (contrast->pairs > 0) {
        /* Pairs that all agree still leave room for a share of others that do not. */
        double unseen = uavs_wilson(0, contrast->pairs, contrast->confidence).hi;
        reach = fmax(reach, fmin(unseen, hypot(a, b)));
    }
    reach += after->resolution + fabs(weight) * before->resolution;
    return after->estimate.value - weight * before->estimate.value + direction * reach;
}

/* Whether the interval rules out this relative change, as too far in `direction` (Fieller). */
static bool rules_out(const struct uavs_contrast *contrast, double change, double direction)
{
    double weight = 1 + (contrast->before.estimate.value < 0 ? -change : change);
    return direction * bound(contrast, weight, direction) <= 0;
}

static double relative_bound(const struct uavs_contrast *contrast, double change, double direction)
{
    enum { MOST_DOUBLINGS = 64, HALVINGS = 60 };
    if (rules_out(contrast, change, direction)) {
        return change;
    }
    double near = 0;
    double far = 1;
    for (int i = 0; !rules_out(contrast, change + direction * far, direction); i++) {
        if (i == MOST_DOUBLINGS) {
            return NAN;
        }
        far *= 2;
    }
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (near + far) / 2;
        *(rules_out(contrast, change + direction * middle, direction) ? &far : &near) = middle;
    }
    return change + direction * near;
}

struct uavs_estimate uavs_contrast_change(const struct uavs_contrast *contrast)
{
    double change = contrast->after.estimate.value - contrast->before.estimate.value;
    if (!contrast->relative) {
        return (struct uavs_estimate){change, bound(contrast, 1, DOWN), bound(contrast, 1, UP)};
    }
    change /= fabs(contrast->before.estimate.value);
    return (struct uavs_estimate){change, relative_bound(contrast, change, DOWN),
                                  relative_bound(contrast, change, UP)};
}

enum uavs_gate_verdict uavs_contrast_judge(const struct uavs_contrast *contrast,
                                           struct uavs_estimate change)
{
    const double rounding = 1e-12; /* of a sum, so that a value on its limit is taken as such */
    double size = fmax(fabs(contrast->before.estimate.value), fabs(contrast->after.estimate.value));
    double slack = rounding * (contrast->relative ? 1 : size);
    double least = contrast->least - slack;
    double most = contrast->most + slack;
    if (contrast->strict) {
        least = nextafter(contrast->least + slack, INFINITY);
        most = nextafter(contrast->most - slack, -INFINITY);
    }
    if (change.lo > most || change.hi < least) {
        return UAVS_GATE_REGRESS;
    }
    bool within = (isinf(contrast->least) || change.lo >= least) &&
                  (isinf(contrast->most) || change.hi <= most);
    return within ? UAVS_GATE_PASS : UAVS_GATE_INCONCLUSIVE;
}

/* The side with more replicates, and with arms longer by what chance may then do to its value. */
static struct uavs_side grown(struct uavs_side side, double replicates, double confidence)
{
    const double power = 0.8;
    double tail = (1 - confidence) / 2;
    double value = side.estimate.value;
    if (side.replicates == 0) {
        return side;
    }
    replicates = fmax(replicates, side.replicates);
    double growth = replicates / side.replicates;
    double deviate = gsl_cdf_tdist_Qinv(tail, replicates - 1);
    double scale = 1 + gsl_cdf_ugaussian_Pinv(power) / deviate;
    if (side.trials > 0) {
        side.trials *= growth;
        side.estimate = uavs_wilson(value * side.trials, side.trials, confidence);
        scale = value == 0 || value == 1 ? 1 : scale;
    } else {
        scale *= deviate / gsl_cdf_tdist_Qinv(tail, side.replicates - 1) / sqrt(growth);
    }
    side.estimate =
        (struct uavs_estimate){value, value - scale * arm(&side, DOWN) - side.resolution,
                               value + scale * arm(&side, UP) + side.resolution};
    side.replicates = replicates;
    return side;
}

static bool is_enough(const struct uavs_contrast *contrast, double replicates)
{
    struct uavs_contrast later = *contrast;
    later.before = grown(contrast->before, replicates, contrast->confidence);
    later.after = grown(contrast->after, replicates, contrast->confidence);
    later.pairs = contrast->pairs > 0 ? fmax(contrast->pairs, replicates) : 0;
    return uavs_contrast_judge(&later, uavs_contrast_change(&later)) != UAVS_GATE_INCONCLUSIVE;
}

/* The least whole number above this one that has two significant digits. */
static double next_round(double number)
{
    const double base = 10;
    double step = 1;
    while (number >= step * base * base) {
        step *= base;
    }
    return (floor(number / step) + 1) * step;
}

double uavs_contrast_needed(const struct uavs_contrast *contrast)
{
    const double most = 1e8;
    double replicates = contrast->after.replicates;
    if (contrast->before.replicates > 0) {
        replicates = fmin(replicates, contrast->before.replicates);
    }
    if (!(replicates >= 1) || !is_enough(contrast, most)) {
        return NAN;
    }
    do {
        replicates = next_round(replicates);
    } while (replicates < most && !is_enough(contrast, replicates));
    return replicates;
}
