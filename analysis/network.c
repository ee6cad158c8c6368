#include "analysis/network.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/metrics.h"

bool uavs_is_radio_metric(const struct uavs_sample *sample, const char *name)
{
    char telltale[256];
    snprintf(telltale, sizeof telltale, "%.*s.channel_use", (int)strcspn(name, "."), name);
    return strchr(name, '.') && uavs_sample_find(sample, telltale);
}

bool uavs_is_radio_detail(const struct uavs_sample *sample, const char *name)
{
    return uavs_is_radio_metric(sample, name) &&
           uavs_words_find(".channel_use .connected", strchr(name, '.')) < 0;
}

enum uavs_status uavs_explain_losses(struct uavs_sample *sample, const char *flow,
                                     struct uavs_text *text, struct uavs_error *err)
{
    static const struct {
        const char *metric, *words;
    } causes[] = {
        {"range", "out of range"},      {"error", "to errors"},
        {"collision", "to collisions"}, {"queue", "at a full queue"},
        {"no_route", "with no route"},  {"down", "with an end or a link down"},
    };
    const char *names[UAVS_COUNT(causes)];
    for (size_t i = 0; i < UAVS_COUNT(causes); i++) {
        if (!(names[i] = uavs_arena_printf(&sample->arena, "%s.lost_%s", flow, causes[i].metric))) {
            return uavs_no_memory(err);
        }
    }
    struct uavs_metrics lost = {.names = {names, UAVS_COUNT(names)}};
    UAVS_TRY(uavs_metrics_measure(sample, &lost, err));
    size_t listed = 0;
    for (size_t i = 0; i < UAVS_COUNT(causes); i++) {
        double sum = 0;
        for (size_t group = 0; group < sample->ngroups; group++) {
            const struct uavs_statistic *count = uavs_metric_at(&lost, group, i);
            sum += count->valued > 0 ? count->sum : 0;
        }
        if (sum > 0) {
            bool first = listed++ == 0;
            uavs_text_printf(text, "%s%s %.0f %s", first ? flow : "", first ? " lost" : ",", sum,
                             causes[i].words);
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_explain_bitrate(struct uavs_sample *sample, const char *flow,
                                      struct uavs_text *text, struct uavs_error *err)
{
    const double tolerance = 0.25, percent = 100;
    const char *name = uavs_arena_printf(&sample->arena, "%s.bitrate_use", flow);
    if (!name || !uavs_sample_find(sample, name)) {
        return name ? UAVS_OK : uavs_no_memory(err);
    }
    struct uavs_metrics use = {.names = {&name, 1}};
    UAVS_TRY(uavs_metrics_measure(sample, &use, err));
    double worst = 1;
    for (size_t group = 0; group < sample->ngroups; group++) {
        double mean = uavs_metric_at(&use, group, 0)->mean.value;
        worst = fabs(mean - 1) > fabs(worst - 1) ? mean : worst;
    }
    if (fabs(worst - 1) > tolerance) {
        uavs_text_printf(text, "%s's encoder gave %.0f%% of its bitrate%s; the pictures need %s",
                         flow, percent * worst, sample->ngroups > 1 ? " in one cell" : "",
                         worst < 1 ? "no more" : "that much");
    }
    return UAVS_OK;
}
