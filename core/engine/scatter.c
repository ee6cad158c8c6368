#include "engine/scatter.h"

#include "base/hash.h"
#include "engine/state.h"

static double affected(const struct uavs_scatter *scatter, double value, double drawn)
{
    switch (scatter->effect) {
    case UAVS_ADDS:
        return value + drawn;
    case UAVS_MULTIPLIES:
        return value * drawn;
    default:
        return drawn;
    }
}

static double allowed(const struct uavs_field *field, double value)
{
    value = field->type == UAVS_WHOLE ? rint(value) : value;
    return uavs_field_is_bounded(field) ? uavs_clamp(value, field->min, field->max) : value;
}

void uavs_scatter_member(const struct uavs_self *self)
{
    const struct uavs_module *module = self->module;
    for (size_t i = 0; i < module->nscatters; i++) {
        const struct uavs_scatter *scatter = &module->scatters[i];
        const struct uavs_field *field = &module->kind->fields[scatter->field];
        struct uavs_rng rng =
            uavs_rng_keyed(self->state->luck, module->system->key, uavs_member(self),
                           uavs_hash_text(uavs_hash_text(0, "(scatter)"), scatter->name));
        for (size_t number = 0; number < uavs_field_width(field); number++) {
            double drawn = uavs_distribution_at(&scatter->distribution, uavs_rng_uniform(&rng));
            drawn = scatter->options ? scatter->options[(size_t)drawn] : drawn;
            double *value = uavs_at(self, scatter->field, number);
            if (scatter->numbers >> number & 1) {
                *value = allowed(field, affected(scatter, *value, drawn));
            }
        }
    }
}

static struct uavs_scatter_range widened(struct uavs_scatter_range reach, double value)
{
    return (struct uavs_scatter_range){uavs_min(reach.least, value), uavs_max(reach.most, value)};
}

static struct uavs_scatter_range reach_after(const struct uavs_scatter *scatter,
                                             struct uavs_scatter_range before)
{
    struct uavs_scatter_range after = {INFINITY, -INFINITY};
    for (size_t i = 0; i < (scatter->options ? scatter->distribution.count : 2); i++) {
        double drawn = scatter->options ? scatter->options[i]
                                        : uavs_distribution_end(&scatter->distribution, i > 0);
        after = widened(after, affected(scatter, before.least, drawn));
        after = widened(after, affected(scatter, before.most, drawn));
    }
    return after;
}

struct uavs_scatter_range uavs_scatter_reach(const struct uavs_module *module, int field,
                                             size_t number)
{
    double given = module->values[field].number[number];
    struct uavs_scatter_range reach = {given, given};
    for (size_t i = 0; i < module->nscatters; i++) {
        const struct uavs_scatter *scatter = &module->scatters[i];
        if (scatter->field == field && scatter->numbers >> number & 1) {
            reach = reach_after(scatter, reach);
        }
    }
    return reach;
}
