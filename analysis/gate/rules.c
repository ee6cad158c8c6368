#include "analysis/gate/rules.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#include "analysis/latency.h"
#include "analysis/network.h"
#include "base/units.h"

#define refuse(err, option, text, format, ...) \
    uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "%s \"%s\": " format, option, text, __VA_ARGS__)

static struct uavs_rule by_default(struct uavs_gauge gauge)
{
    const double of_mean = 0.05;
    const double of_tail = 0.1;
    const double of_runs = 0.1;
    const double of_messages = 0.02;
    if (gauge.share) {
        return (struct uavs_rule){gauge, .amount = gauge.flow ? of_messages : of_runs};
    }
    bool is_mean = gauge.kind == UAVS_GAUGE_MEAN || gauge.kind == UAVS_GAUGE_LATENCY;
    return (struct uavs_rule){gauge, is_mean ? of_mean : of_tail, .relative = true};
}

static bool has_rule(const struct uavs_rules *rules, const char *name)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (strcmp(rules->items[i].gauge.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static enum uavs_status add_rule(struct uavs_sample *sample, struct uavs_rules *rules,
                                 struct uavs_rule rule, struct uavs_error *err)
{
    struct uavs_rule *place = UAVS_APPEND(&sample->arena, rules->items, rules->count);
    if (!place) {
        return uavs_no_memory(err);
    }
    *place = rule;
    return UAVS_OK;
}

static enum uavs_status imply(struct uavs_sample *sample, struct uavs_rules *rules,
                              const char *owner, const char *suffix, struct uavs_error *err)
{
    const char *name = uavs_arena_printf(&sample->arena, "%s%s", owner, suffix);
    if (!name) {
        return uavs_no_memory(err);
    }
    if (has_rule(rules, name)) {
        return UAVS_OK;
    }
    struct uavs_gauge gauge;
    UAVS_TRY(uavs_gauge_find(sample, name, &gauge, err));
    struct uavs_rule rule = by_default(gauge);
    rule.implied = true;
    return add_rule(sample, rules, rule, err);
}

static bool base_has(const struct uavs_sample *sample, const char *name, struct uavs_error *err)
{
    const struct uavs_results *base = sample->sources[0].results;
    bool has = uavs_stored_find(&base->runs, name);
    for (size_t i = 0; i < base->nflows; i++) {
        has |= strcmp(base->flows[i], name) == 0;
    }
    if (!has) {
        uavs_warn(err, UAVS_IN_FILE(base->source),
                  "the baseline has no \"%s\", so that is not gated; make a new baseline", name);
    }
    return has;
}

/* With no criterion to say what a good flight is, each metric that can get worse does. */
static enum uavs_status add_flight_metrics(struct uavs_sample *sample, struct uavs_rules *rules,
                                           struct uavs_error *err)
{
    const struct uavs_stored_table *runs = &sample->sources[0].results->runs;
    for (size_t i = 0; i < runs->ncolumns; i++) {
        const struct uavs_stored_column *column = &runs->columns[i];
        if (column->role == UAVS_STORED_METRIC && column->worse != UAVS_EITHER_WAY &&
            !uavs_is_flow_metric(sample, column->name) &&
            !uavs_is_radio_metric(sample, column->name)) {
            UAVS_TRY(imply(sample, rules, column->name, "", err));
        }
    }
    return UAVS_OK;
}

static enum uavs_status add_defaults(struct uavs_sample *sample, struct uavs_rules *rules,
                                     struct uavs_error *err)
{
    static const char *const of_flow[] = {".mean_ms", ".p95_ms", ".on_time"};
    for (size_t i = 0; i < sample->flows.count; i++) {
        bool gated = base_has(sample, sample->flows.items[i], err);
        for (size_t j = 0; gated && j < UAVS_COUNT(of_flow); j++) {
            UAVS_TRY(imply(sample, rules, sample->flows.items[i], of_flow[j], err));
        }
    }
    size_t of_flows = rules->count;
    for (size_t i = 0; i < sample->criteria.count; i++) {
        if (base_has(sample, sample->criteria.items[i], err)) {
            UAVS_TRY(imply(sample, rules, sample->criteria.items[i], "", err));
        }
    }
    if (rules->count == of_flows) {
        UAVS_TRY(add_flight_metrics(sample, rules, err));
    }
    if (rules->count == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(sample->sources[0].results->source),
                         "there is nothing here to gate by default; name a metric with --margin");
    }
    return UAVS_OK;
}

/* The gauge that the first `length` bytes name, with any spaces around it. */
static enum uavs_status find_gauge(struct uavs_sample *sample, const char *text, size_t length,
                                   struct uavs_gauge *gauge, struct uavs_error *err)
{
    for (; length > 0 && *text == ' '; length--) {
        text++;
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    const char *name = uavs_arena_bytes(&sample->arena, text, length);
    return name ? uavs_gauge_find(sample, name, gauge, err) : uavs_no_memory(err);
}

/* Drops the last bit that a change of unit may add, so that 300us is shown as 0.3 ms. */
static bool read_quantity(const char *text, const char *unit, double *number)
{
    struct uavs_quantity quantity;
    if (!uavs_quantity_parse(text, &quantity) || !uavs_quantity_in(quantity, unit, number)) {
        return false;
    }
    char digits[sizeof "-1.23456789012345e-308"];
    snprintf(digits, sizeof digits, "%.*g", DBL_DIG, *number);
    return uavs_number_scan(digits, number);
}

static bool is_only(const char *text, const char *word)
{
    struct uavs_words words = {.rest = text};
    return uavs_words_next(&words) && uavs_words_is(&words, word) && !uavs_words_next(&words);
}

static enum uavs_status read_amount(const char *option, const char *text, const char *amount,
                                    struct uavs_rule *rule, struct uavs_error *err)
{
    const struct uavs_gauge *gauge = &rule->gauge;
    const char *unit = uavs_number_scan(amount + strspn(amount, " "), &rule->amount);
    rule->relative = unit && !gauge->share && is_only(unit, "%");
    if (gauge->share && !(unit && (is_only(unit, "pt") || (rule->amount == 0 && !*unit)))) {
        return refuse(err, option, text, "%s is a share, which takes points; write %s=1pt",
                      gauge->name, gauge->name);
    }
    if (gauge->share || rule->relative) {
        rule->amount /= UAVS_POINTS;
    } else if (!unit || is_only(unit, "pt") || !read_quantity(amount, gauge->unit, &rule->amount)) {
        return refuse(err, option, text, "that is no amount of %s; write %s=5%% or %s=2%s",
                      gauge->name, gauge->name, gauge->name, gauge->unit);
    }
    return UAVS_OK;
}

static enum uavs_status add_margin(struct uavs_sample *sample, struct uavs_rules *rules,
                                   const char *text, struct uavs_error *err)
{
    if (strpbrk(text, "<>")) {
        return refuse(err, "--margin", text, "%s",
                      "that is a limit; write METRIC=AMOUNT, or use `uavs-stats check`");
    }
    if (strchr(text, '=') != strrchr(text, '=')) {
        return refuse(err, "--margin", text, "%s",
                      "it takes one metric; give each its own --margin");
    }
    if (*text >= '0' && *text <= '9' && !strchr(text, '=')) {
        return refuse(err, "--margin", text, "it names no metric; write METRIC=%s", text);
    }
    size_t length = strcspn(text, "=");
    struct uavs_gauge gauge;
    UAVS_TRY(find_gauge(sample, text, length, &gauge, err));
    if (has_rule(rules, gauge.name)) {
        return refuse(err, "--margin", text, "%s already has a margin; give it one", gauge.name);
    }
    if (gauge.stage && (gauge.kind == UAVS_GAUGE_LEAST || gauge.kind == UAVS_GAUGE_MOST)) {
        return refuse(err, "--margin", text,
                      "an extreme delay has no interval; name timing.%s.p99_ms", gauge.stage);
    }
    struct uavs_rule rule = by_default(gauge);
    if (text[length]) {
        UAVS_TRY(read_amount("--margin", text, text + length + 1, &rule, err));
    }
    if (rule.amount < 0) {
        return refuse(err, "--margin", text, "%s",
                      "a margin cannot be negative; give how much worse the metric may get");
    }
    return add_rule(sample, rules, rule, err);
}

enum uavs_status uavs_rules_of_margins(struct uavs_sample *sample, struct uavs_names margins,
                                       struct uavs_rules *rules, struct uavs_error *err)
{
    if (margins.count == 0) {
        return add_defaults(sample, rules, err);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < margins.count; i++) {
        status = uavs_first_failure(status, add_margin(sample, rules, margins.items[i], err));
    }
    for (size_t i = 0; status == UAVS_OK && i < margins.count; i++) {
        const char *flow = rules->items[i].gauge.flow;
        status = flow ? imply(sample, rules, flow, ".on_time", err) : UAVS_OK;
    }
    return status;
}

static enum uavs_status add_half_width(struct uavs_sample *sample, struct uavs_rules *rules,
                                       const char *text, struct uavs_error *err)
{
    size_t length = strcspn(text, "=<>");
    if (text[length] != '=') {
        return refuse(err, "--until", text, "%s",
                      "write METRIC=HALF_WIDTH, as status.p95_ms=2% or mission=1pt");
    }
    struct uavs_rule rule = {0};
    const struct uavs_gauge *gauge = &rule.gauge;
    UAVS_TRY(find_gauge(sample, text, length, &rule.gauge, err));
    if (gauge->stage || gauge->kind == UAVS_GAUGE_LEAST || gauge->kind == UAVS_GAUGE_MOST) {
        return refuse(err, "--until", text, "%s",
                      "more runs do not settle that; name a mean, a percentile or a rate");
    }
    const char *amount = text + length + 1;
    const char *unit = uavs_number_scan(amount, &rule.amount);
    if (!(unit && !*unit)) { /* A bare number is in the metric's own unit, even for a share. */
        UAVS_TRY(read_amount("--until", text, amount, &rule, err));
    }
    return rule.amount > 0 ? add_rule(sample, rules, rule, err)
                           : refuse(err, "--until", text, "%s", "give a half-width above 0");
}

enum uavs_status uavs_rules_of_half_widths(struct uavs_sample *sample, struct uavs_names targets,
                                           struct uavs_rules *rules, struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < targets.count; i++) {
        status = uavs_first_failure(status, add_half_width(sample, rules, targets.items[i], err));
    }
    return status;
}

static enum uavs_status add_limit(struct uavs_sample *sample, struct uavs_rules *rules,
                                  const char *text, struct uavs_error *err)
{
    static const char *const relations[2][2] = {{"<", "<="}, {">", ">="}};
    size_t length = strcspn(text, "<>=");
    const char *sign = text + length;
    if (*sign != '<' && *sign != '>') {
        return refuse(
            err, "--require", text, "%s",
            "that is no limit; write 'METRIC<=LIMIT' or 'METRIC>=LIMIT', with the quotes");
    }
    struct uavs_rule rule = {.relation = relations[*sign == '>'][sign[1] == '=']};
    const struct uavs_gauge *gauge = &rule.gauge;
    UAVS_TRY(find_gauge(sample, text, length, &rule.gauge, err));
    bool read = read_quantity(sign + strlen(rule.relation), gauge->unit, &rule.amount);
    if (gauge->share && !(read && rule.amount >= 0 && rule.amount <= 1)) {
        return refuse(err, "--require", text, "%s is a share; give from 0 to 1, as 0.95 or 95%%",
                      gauge->name);
    }
    if (!read) {
        return refuse(err, "--require", text, "that is no amount of %s; write '%s%s50%s'",
                      gauge->name, gauge->name, rule.relation, gauge->unit);
    }
    return add_rule(sample, rules, rule, err);
}

enum uavs_status uavs_rules_of_limits(struct uavs_sample *sample, struct uavs_names limits,
                                      struct uavs_rules *rules, struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < limits.count; i++) {
        status = uavs_first_failure(status, add_limit(sample, rules, limits.items[i], err));
    }
    return status;
}
