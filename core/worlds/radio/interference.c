#include "worlds/radio/interference.h"

#include "worlds/radio/medium.h"
#include "worlds/radio/obstruction.h"
#include "worlds/radio/troubles.h"

/* While it radiates. A source comes by the path that the radio's own signals take when it is clear,
 * and in a disc it is as loud as any sender. */
static double level_at(const struct uavs_net *net, const struct uavs_self *source, int64_t antenna)
{
    const struct uavs_tuning *tuning = net->tuning;
    struct uavs_vec3 from_m = uavs_get3(source, FAULT_PLACE);
    struct uavs_vec3 to_m = uavs_antenna_place_m(net, antenna);
    double range_m = uavs_get(source, FAULT_RANGE);
    if (!(uavs_length(uavs_sub(from_m, to_m)) <=
          (range_m == UAVS_RADIOS_RANGE_M ? tuning->range_m : range_m))) {
        return 0;
    }
    if (tuning->propagation.model == UAVS_DISC) {
        return tuning->emitted * uavs_obstruction_gain(net, from_m, to_m);
    }
    struct uavs_path_gain path =
        uavs_path_between(&tuning->propagation, net->state->graph->site, from_m, to_m);
    return uavs_max(path.gain[0], path.gain[1]) * uavs_obstruction_gain(net, from_m, to_m) *
           uavs_from_db(uavs_get(source, FAULT_POWER) + uavs_get(&net->radio, RADIO_GAIN) -
                        uavs_get(&net->radio, RADIO_NOISE));
}

/* Whether a source radiates at a time that is not after now. Brings *change_ns forward to when that
 * can next change, as far as is known. Each spell begins with a pulse. */
static bool radiates(const struct uavs_self *source, int64_t time_ns, int64_t *change_ns)
{
    const struct uavs_spell *spell = uavs_spell_at(source, 0);
    int64_t end_ns = spell->in_force ? INT64_MAX : spell->until_ns;
    if (time_ns >= end_ns) {
        return false;
    }
    int64_t period_ns = uavs_ns(uavs_get(source, FAULT_PERIOD));
    int64_t pulse_ns = uavs_ns(uavs_get(source, FAULT_PERIOD) * uavs_get(source, FAULT_DUTY));
    int64_t into_ns = (time_ns - spell->since_ns) % period_ns;
    bool on = time_ns >= spell->since_ns && into_ns < pulse_ns;
    int64_t edge_ns = time_ns < spell->since_ns ? spell->since_ns
                      : pulse_ns == period_ns   ? end_ns
                                                : time_ns - into_ns + (on ? pulse_ns : period_ns);
    edge_ns = edge_ns < end_ns ? edge_ns : end_ns;
    *change_ns = edge_ns < *change_ns ? edge_ns : *change_ns;
    return on;
}

double uavs_steady_interference(const struct uavs_net *net, int64_t antenna)
{
    double level = 0;
    for (struct uavs_troubles each = {0}; uavs_troubles_next(net, &each, UAVS_INTERFERENCE);) {
        if (uavs_is(&each.fault, FAULT_IN_FORCE) && uavs_get(&each.fault, FAULT_DUTY) == 1) {
            level += level_at(net, &each.fault, antenna);
        }
    }
    return level;
}

/* As under DCF: the start must be made out, and then the chance is the product over the pieces
 * between changes of the interference. */
double uavs_interfered_log_survival(const struct uavs_net *net, struct uavs_signal signal,
                                    int64_t airtime_ns)
{
    const struct uavs_mode *mode = &net->tuning->data;
    int64_t start_ns = net->now_ns - airtime_ns, first_bit_ns = start_ns + mode->preamble_ns;
    double log_survival = 0;
    for (int64_t time_ns = start_ns; time_ns < net->now_ns && log_survival > -INFINITY;) {
        int64_t change_ns = net->now_ns;
        double interference = 0;
        for (struct uavs_troubles each = {0}; uavs_troubles_next(net, &each, UAVS_INTERFERENCE);) {
            if (radiates(&each.fault, time_ns, &change_ns)) {
                interference += level_at(net, &each.fault, signal.antenna);
            }
        }
        double sinr = signal.level / (1 + interference);
        if (time_ns == start_ns && sinr < mode->least_sinr) {
            return -INFINITY;
        }
        log_survival += uavs_log_survival(
            mode, sinr, change_ns - (time_ns > first_bit_ns ? time_ns : first_bit_ns));
        time_ns = change_ns;
    }
    return log_survival;
}

void uavs_interference_radiate(const struct uavs_self *source)
{
    const struct uavs_disruption *setup = source->module->setup;
    struct uavs_net net = uavs_net_of(source->state, setup->radios[0]);
    struct uavs_pool *pool = uavs_pool_of(net.state, source->module, DISRUPTION_LEVELS);
    size_t end = (size_t)uavs_antennas_end(&net);
    if (net.tuning->mac != UAVS_DCF ||
        (pool->count < end && !uavs_pool_extend(net.state, pool, end - pool->count))) {
        return;
    }
    int64_t tick_ns = net.state->graph->tick_ns;
    int64_t next_ns = (net.now_ns / tick_ns + 1) * tick_ns; /* when antennas will have moved */
    bool on = radiates(source, net.now_ns, &next_ns);
    double *levels = uavs_pool_records(pool);
    for (int64_t antenna = 1; antenna < (int64_t)end; antenna++) {
        double level = on ? level_at(&net, source, antenna) : 0;
        if (level != levels[antenna]) {
            uavs_medium_disturb(&net, antenna, levels[antenna], level);
            levels[antenna] = level;
        }
    }
    if (uavs_is(source, FAULT_IN_FORCE) && uavs_get(source, FAULT_PULSE) != (double)next_ns) {
        uavs_put(source, FAULT_PULSE, (double)next_ns);
        uavs_post(source, source, UAVS_TIMER, next_ns, FAULT_PULSES, 0);
    }
}
