#include "api/batch/rounds.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/gate/rules.h"

/* Fewer runs than this can agree by chance, and so end a cell with an interval that is too narrow.
 */
enum { FIRST_ROUND = 32 };

struct rounds {
    struct uavs_campaign *campaign;
    struct uavs_names targets;
    uint64_t *counts; /* of each cell's replications */
    bool *open;       /* by cell: some interval is too wide */
    bool is_last;
};

/* 32, 40, 48, 56, 64, 80, 96, 112, 128, 160...: four rounds to each doubling. */
static uint64_t next_round(uint64_t replications)
{
    uint64_t step = FIRST_ROUND / 4;
    while (8 * step <= replications) {
        step *= 2;
    }
    return replications < FIRST_ROUND ? FIRST_ROUND : replications + step;
}

static void judge_rule(struct rounds *rounds, const struct uavs_sample *sample,
                       const struct uavs_rule *rule, const struct uavs_reading *readings,
                       struct uavs_error *err)
{
    size_t wide = 0;
    for (size_t group = 0; group < sample->ngroups; group++) {
        struct uavs_estimate estimate = readings[group].estimate;
        double wanted = rule->relative ? rule->amount * fabs(estimate.value) : rule->amount;
        if (readings[group].present && !((estimate.hi - estimate.lo) / 2 <= wanted)) {
            rounds->open[sample->groups[group].history] = true;
            wide++;
        }
    }
    if (wide > 0 && rounds->is_last) {
        uavs_warn(err, UAVS_NOWHERE,
                  "after %" PRIu64 " replications, the interval of %s is still too wide in %zu of "
                  "%zu rows; to go on, raise -n and add --resume",
                  sample->sources->results->replications, rule->gauge.name, wide, sample->ngroups);
    }
}

static enum uavs_status judge_sample(struct rounds *rounds, struct uavs_sample *sample,
                                     struct uavs_error *err)
{
    struct uavs_rules rules = {0};
    UAVS_TRY(uavs_sample_group(sample, err));
    UAVS_TRY(uavs_rules_of_half_widths(sample, rounds->targets, &rules, err));
    for (size_t i = 0; i < rules.count; i++) {
        struct uavs_reading *readings;
        UAVS_TRY(uavs_gauge_read(sample, &rules.items[i].gauge, &readings, err));
        judge_rule(rounds, sample, &rules.items[i], readings, err);
    }
    return UAVS_OK;
}

/* Writes the runs so far, without their tracks, and finds the cells that are still open. */
static enum uavs_status judge(struct rounds *rounds, struct uavs_error *err)
{
    struct uavs_campaign *campaign = rounds->campaign;
    struct uavs_provenance brief = campaign->study->provenance;
    brief.has_trace = brief.has_events = brief.has_all_records = false;
    UAVS_TRY(uavs_campaign_write(campaign, &brief, err));
    for (size_t cell = 0; cell < brief.ncells; cell++) {
        rounds->open[cell] = false;
    }
    campaign->results.source = campaign->study->spec->root->where.file; /* for messages */
    struct uavs_source source = {.label = "", .results = &campaign->results};
    struct uavs_sample sample = {
        .sources = &source, .nsources = 1, .confidence = UAVS_DEFAULT_CONFIDENCE};
    enum uavs_status status = judge_sample(rounds, &sample, err);
    uavs_sample_free(&sample);
    return status;
}

/* Gives the open cells so many replications. False if there are none. */
static bool grow(struct rounds *rounds, uint64_t replications, bool all)
{
    struct uavs_provenance *provenance = &rounds->campaign->study->provenance;
    bool any = false;
    for (size_t cell = 0; cell < provenance->ncells; cell++) {
        if (all || rounds->open[cell]) {
            rounds->counts[cell] = provenance->replications = replications;
            any = true;
        }
    }
    return any;
}

/* Judges a study of one replication, so that a bad target is found before any run. */
static enum uavs_status begin(struct rounds *rounds, struct uavs_arena *arena,
                              struct uavs_error *err)
{
    struct uavs_provenance *provenance = &rounds->campaign->study->provenance;
    rounds->counts = uavs_arena_alloc(arena, provenance->ncells, sizeof *rounds->counts);
    rounds->open = uavs_arena_alloc(arena, provenance->ncells, sizeof *rounds->open);
    if (!rounds->counts || !rounds->open) {
        return uavs_no_memory(err);
    }
    provenance->scope.replications = rounds->counts;
    grow(rounds, 1, true);
    return judge(rounds, err);
}

enum uavs_status uavs_until_check(struct uavs_study study, struct uavs_names targets,
                                  struct uavs_arena *arena, struct uavs_error *err)
{
    struct uavs_campaign campaign = {&study, "-", .workers = 1};
    struct rounds rounds = {&campaign, .targets = targets};
    enum uavs_status status = uavs_campaign_open(&campaign, err);
    status = status == UAVS_OK ? begin(&rounds, arena, err) : status;
    uavs_results_close(&campaign.results);
    uavs_campaign_close(&campaign);
    return status;
}

enum uavs_status uavs_campaign_fly_until(struct uavs_campaign *campaign, struct uavs_names targets,
                                         struct uavs_arena *arena, struct uavs_error *err)
{
    const uint64_t most = campaign->study->provenance.replications;
    struct rounds rounds = {campaign, .targets = targets};
    UAVS_TRY(begin(&rounds, arena, err));
    for (uint64_t reached = 0; !rounds.is_last;) {
        bool first = reached == 0;
        rounds.is_last = next_round(reached) >= most;
        reached = rounds.is_last ? most : next_round(reached);
        if (!grow(&rounds, reached, first)) {
            break;
        }
        UAVS_TRY(uavs_study_fly(campaign->study, campaign->watcher, err));
        UAVS_TRY(judge(&rounds, err));
    }
    return UAVS_OK;
}
