#include "extend/agent/terms.h"

enum { OFFSET = SIGNAL_FIELDS, SCALE, MIN, MAX };
enum { WEIGHT = SIGNAL_FIELDS, CHANGE, LAST };
enum { ABOVE = SIGNAL_FIELDS, BELOW, OUTCOME, BONUS };

static const double NO_NUMBER_YET = 1e300; /* in `last`, which must be finite */

#define MODEST .min = -1e30, .max = 1e30

static const struct uavs_field observe_fields[] = {
    UAVS_SIGNAL_ROWS,
    [OFFSET] = {"offset", "what is then subtracted from each number", .role = UAVS_PARAMETER,
                .fallback = "0"},
    [SCALE] = {"scale", "what each is then divided by", .role = UAVS_PARAMETER, .fallback = "1",
               .min = 1e-30, .max = 1e30},
    [MIN] = {"min", "what a lower result is raised to", .fallback = "-1e6", MODEST},
    [MAX] = {"max", "what a higher one is cut to", .fallback = "1e6", MODEST},
};

static const struct uavs_field reward_fields[] = {
    UAVS_SIGNAL_ROWS,
    [WEIGHT] = {"weight", "what the number is multiplied by", .role = UAVS_PARAMETER,
                .fallback = "1", MODEST},
    [CHANGE] = {"change", "count how much it has risen in the step, and not the number itself",
                .type = UAVS_FLAG, .fallback = "false"},
    [LAST] = {"last", "the number at the end of the step before", .role = UAVS_STATE},
};

static const struct uavs_field end_fields[] = {
    UAVS_SIGNAL_ROWS,
    [ABOVE] = {"above", "the episode ends once the number is over this", .role = UAVS_PARAMETER,
               .fallback = "1e300"},
    [BELOW] = {"below", "or under this", .role = UAVS_PARAMETER, .fallback = "-1e300"},
    [OUTCOME] = {"outcome", "what that counts as", .type = UAVS_CHOICE,
                 .choices = "success failure neither", .fallback = "neither"},
    [BONUS] = {"reward", "added to that of the last step", .role = UAVS_PARAMETER, .fallback = "0",
               MODEST},
};

#define OBSERVE .name = "observe", .help = "numbers that an agent sees", UAVS_FIELDS(observe_fields)
#define REWARD .name = "reward", .help = "a term of an agent's reward", UAVS_FIELDS(reward_fields)
#define END .name = "end", .help = "a way for an agent's episode to end", UAVS_FIELDS(end_fields)

const struct uavs_element uavs_observe_element = {OBSERVE}, uavs_reward_element = {REWARD},
                          uavs_end_element = {END};
const struct uavs_kind uavs_observe_kind = {OBSERVE, .internal = true},
                       uavs_reward_kind = {REWARD, .internal = true},
                       uavs_end_kind = {END, .internal = true};

static void share(const struct uavs_signals *signals, const struct uavs_self *vehicle,
                  double *shared)
{
    for (size_t i = 0; i < signals->count; i++) {
        if (uavs_signal_is_shared(&signals->list[i])) {
            double numbers[UAVS_WIDEST_SIGNAL];
            uavs_signal_read(&signals->list[i], vehicle, numbers);
            shared[i] = numbers[0];
        }
    }
}

void uavs_terms_share(const struct uavs_squad *squad, const struct uavs_self *vehicle,
                      struct uavs_shared_signals *shared)
{
    share(&squad->observed, vehicle, shared->observed);
    share(&squad->rewards, vehicle, shared->rewards);
    share(&squad->ends, vehicle, shared->ends);
}

/* Gives the term's own instance. */
static inline struct uavs_self read_term(const struct uavs_agent_signal *signal,
                                         const struct uavs_self *vehicle, const double *shared,
                                         double *numbers)
{
    if (uavs_signal_is_shared(signal)) {
        numbers[0] = *shared;
    } else {
        uavs_signal_read(signal, vehicle, numbers);
    }
    return uavs_sibling(vehicle, signal->module);
}

void uavs_terms_observe(const struct uavs_squad *squad, const struct uavs_self *vehicle,
                        const struct uavs_shared_signals *shared, double *observation)
{
    for (size_t s = 0; s < squad->observed.count; s++) {
        const struct uavs_agent_signal *signal = &squad->observed.list[s];
        double room[UAVS_WIDEST_SIGNAL];
        double *numbers = uavs_signal_is_image(signal) ? observation : room;
        struct uavs_self term = read_term(signal, vehicle, &shared->observed[s], numbers);
        double offset = uavs_get(&term, OFFSET), scale = uavs_get(&term, SCALE);
        double min = uavs_setting(term.module, MIN), max = uavs_setting(term.module, MAX);
        for (size_t i = 0; i < signal->width; i++) {
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a shared signal is one number
            double scaled = isnan(numbers[i]) ? 0 : (numbers[i] - offset) / scale;
            *observation++ = (float)uavs_clamp(scaled, min, max);
        }
    }
}

void uavs_squad_bounds(const struct uavs_squad *squad, float *low, float *high)
{
    for (size_t s = 0; s < squad->observed.count; s++) {
        const struct uavs_agent_signal *signal = &squad->observed.list[s];
        for (size_t i = 0; i < signal->width; i++) {
            *low++ = (float)uavs_setting(signal->module, MIN);
            *high++ = (float)uavs_setting(signal->module, MAX);
        }
    }
}

void uavs_terms_count_from_here(const struct uavs_squad *squad, const struct uavs_self *vehicle,
                                const struct uavs_shared_signals *shared)
{
    for (size_t s = 0; s < squad->rewards.count; s++) {
        double numbers[UAVS_WIDEST_SIGNAL];
        struct uavs_self term =
            read_term(&squad->rewards.list[s], vehicle, &shared->rewards[s], numbers);
        if (isfinite(numbers[0]) || uavs_setting(term.module, CHANGE) != 0) {
            uavs_put(&term, LAST, isfinite(numbers[0]) ? numbers[0] : NO_NUMBER_YET);
        }
    }
}

double uavs_terms_reward(const struct uavs_squad *squad, const struct uavs_self *vehicle,
                         const struct uavs_shared_signals *shared)
{
    double sum = 0;
    for (size_t s = 0; s < squad->rewards.count; s++) {
        double numbers[UAVS_WIDEST_SIGNAL];
        struct uavs_self term =
            read_term(&squad->rewards.list[s], vehicle, &shared->rewards[s], numbers);
        if (isfinite(numbers[0])) {
            double before = uavs_setting(term.module, CHANGE) != 0 ? uavs_get(&term, LAST) : 0;
            sum += before == NO_NUMBER_YET ? 0 : uavs_get(&term, WEIGHT) * (numbers[0] - before);
            uavs_put(&term, LAST, numbers[0]);
        }
    }
    return sum;
}

enum uavs_agent_standing uavs_terms_end(const struct uavs_squad *squad,
                                        const struct uavs_self *vehicle,
                                        const struct uavs_shared_signals *shared, double *reward)
{
    for (size_t s = 0; s < squad->ends.count; s++) {
        double numbers[UAVS_WIDEST_SIGNAL];
        struct uavs_self term = read_term(&squad->ends.list[s], vehicle, &shared->ends[s], numbers);
        if (numbers[0] > uavs_get(&term, ABOVE) || numbers[0] < uavs_get(&term, BELOW)) {
            *reward += uavs_get(&term, BONUS);
            return (enum uavs_agent_standing)(UAVS_HAS_SUCCEEDED +
                                              (int)uavs_setting(term.module, OUTCOME));
        }
    }
    return UAVS_IS_LIVE;
}

static enum uavs_status check_term(struct uavs_builder *builder,
                                   const struct uavs_agent_signal *signal)
{
    const struct uavs_module *term = signal->module;
    const struct uavs_node *node = signal->node;
    if (term->kind == &uavs_observe_kind) {
        return uavs_setting(term, MIN) < uavs_setting(term, MAX)
                   ? UAVS_OK
                   : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                               "<observe> must have its min under its max");
    }
    if (signal->width != 1) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<%s> needs one number, but this gives %zu; pick one with parts, or make "
                         "one with take",
                         node->name, signal->width);
    }
    if (term->kind == &uavs_end_kind && !term->values[ABOVE].given && !term->values[BELOW].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<end> would never hold; give above, below or both");
    }
    return UAVS_OK;
}

enum uavs_status uavs_terms_resolve(struct uavs_builder *builder, struct uavs_squad *squad)
{
    const struct uavs_signals *lists[] = {&squad->observed, &squad->rewards, &squad->ends};
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < UAVS_COUNT(lists); i++) {
        for (size_t s = 0; s < lists[i]->count; s++) {
            struct uavs_agent_signal *signal = &lists[i]->list[s];
            enum uavs_status found = uavs_signal_resolve(builder, signal);
            status =
                uavs_first_failure(status, found == UAVS_OK ? check_term(builder, signal) : found);
            squad->observation_width += lists[i] == &squad->observed ? signal->width : 0;
        }
    }
    return status;
}
