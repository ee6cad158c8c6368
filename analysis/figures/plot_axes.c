#include "analysis/figures/plot_axes.h"

#include <string.h>

#include "analysis/messages.h"
#include "analysis/metrics.h"
#include "analysis/sample/regroup.h"

/* Whether the groups, or the curves within them, are told apart by this name already. */
static bool is_facet(const struct uavs_sample *sample, const char *name)
{
    bool found = uavs_words_find("source flow criterion metric", name) >= 0;
    found |= sample->side && strcmp(sample->side, name) == 0;
    for (size_t key = 0; key < sample->nkeys; key++) {
        found |= strcmp(sample->keys[key]->name, name) == 0;
    }
    return found;
}

/* If no flow has any, all stay, for the figure to say how to get them. */
static enum uavs_status keep_flows_with_ends(struct uavs_sample *sample, struct uavs_error *err)
{
    struct uavs_names kept = {0};
    for (size_t i = 0; i < sample->flows.count; i++) {
        struct uavs_traffic traffic = {sample->flows.items[i], .side = sample->side};
        UAVS_TRY(uavs_traffic_find_ends(sample, &traffic, err));
        if (traffic.ends.count > 0 &&
            uavs_names_add(&sample->arena, &kept, traffic.flow) == SIZE_MAX) {
            return uavs_no_memory(err);
        }
    }
    sample->flows = kept.count > 0 ? kept : sample->flows;
    return UAVS_OK;
}

/* Takes a flow's senders or receivers apart, if --x or --by says so. */
static enum uavs_status choose_side(const struct uavs_plot *plot, struct uavs_sample *sample,
                                    struct uavs_error *err)
{
    const char *asked[] = {plot->x, plot->by};
    for (size_t i = 0; i < UAVS_COUNT(asked); i++) {
        if (!asked[i] || uavs_words_find(UAVS_SIDES, asked[i]) < 0 ||
            uavs_sample_find(sample, asked[i])) {
            continue;
        }
        if (sample->side && strcmp(sample->side, asked[i]) != 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "latencies are kept by sender and by receiver, and not by both at "
                             "once; draw a figure of each");
        }
        sample->side = asked[i];
    }
    return sample->side && plot->y.count == 0 ? keep_flows_with_ends(sample, err) : UAVS_OK;
}

/* Gives drawn parameters the axes that the user and the sweeps leave empty. */
static enum uavs_status fill_axes(struct uavs_plot *plot, size_t nparameters,
                                  struct uavs_sample *sample, struct uavs_error *err)
{
    size_t count = sample->nkeys + (sample->nsources > 1 && !sample->pooled);
    count += sample->side != NULL;
    count += plot->x && !is_facet(sample, plot->x);
    count += plot->by && !is_facet(sample, plot->by) && nparameters > 1;
    struct uavs_names drawn = {0};
    if (count < nparameters) {
        UAVS_TRY(uavs_varying_parameters(sample, &drawn, err));
    }
    for (size_t i = 0; i < drawn.count && count < nparameters; i++) {
        const char **empty = plot->x ? &plot->by : &plot->x;
        const char *other = plot->x ? plot->x : plot->by;
        if (!*empty && (!other || strcmp(other, drawn.items[i]) != 0)) {
            *empty = drawn.items[i];
            count++;
        }
    }
    return UAVS_OK;
}

/* Cuts the cells by whichever of --x and --by was not swept. NAME=A:B:C then becomes NAME. */
static enum uavs_status regroup(struct uavs_plot *plot, struct uavs_sample *sample,
                                struct uavs_error *err)
{
    struct uavs_arena *arena = &sample->arena;
    const char **asked[] = {&plot->x, &plot->by};
    struct uavs_names keys = {0};
    bool added = true;
    for (size_t key = 0; key < sample->nparameters; key++) {
        added &= uavs_names_add(arena, &keys, sample->keys[key]->name) != SIZE_MAX;
    }
    bool changed = false;
    for (size_t i = 0; added && i < UAVS_COUNT(asked); i++) {
        const char *whole = *asked[i];
        if (whole && !is_facet(sample, whole)) {
            *asked[i] = uavs_arena_bytes(arena, whole, strcspn(whole, "="));
            size_t place = *asked[i] ? uavs_names_add(arena, &keys, *asked[i]) : SIZE_MAX;
            added = place != SIZE_MAX;
            if (added) {
                keys.items[place] = whole;
            }
            changed = true;
        }
    }
    if (!added) {
        return uavs_no_memory(err);
    }
    return changed ? uavs_sample_regroup(sample, keys, err) : UAVS_OK;
}

enum uavs_status uavs_plot_settle(struct uavs_plot *plot, size_t nparameters,
                                  struct uavs_sample *sample, struct uavs_error *err)
{
    UAVS_TRY(choose_side(plot, sample, err));
    UAVS_TRY(fill_axes(plot, nparameters, sample, err));
    return regroup(plot, sample, err);
}
