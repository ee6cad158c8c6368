/* Whether a flow of datagrams would pass the limit on packets under way. A run takes gigabytes to
 * find that out. Only the first hop counts, and the antennas stay where they start. */
#include "places/shapes.h"
#include "worlds/radio/prospects.h"
#include "worlds/radio/routing.h"

/* Of packets. */
struct backlog {
    double queued, delayed;
};

/* A flow's senders, and then its inboxes. */
static const struct uavs_port *end_of(const struct uavs_flow_setup *route, size_t which)
{
    return which < route->nsenders ? route->senders[which]
                                   : route->inboxes[which - route->nsenders];
}

/* Whether some entity is at both ends. Both lists are in order of name, as the antennas are. */
static bool has_loop(const struct uavs_flow_setup *route)
{
    for (size_t from = 0, to = 0; from < route->nsenders && to < route->ninboxes;) {
        uint32_t sender = route->senders[from]->antenna->index;
        uint32_t receiver = route->inboxes[to]->antenna->index;
        if (sender == receiver) {
            return true;
        }
        ++*(sender < receiver ? &from : &to);
    }
    return false;
}

/* Whether all of a flow's ends are sure to hear each other. */
static bool is_in_range(const struct uavs_prospects *prospects, const struct uavs_flow_setup *route)
{
    struct uavs_box box = UAVS_EMPTY_BOX;
    bool is_known = prospects->tuning.propagation.model == UAVS_DISC;
    for (size_t i = 0; i < route->nsenders + route->ninboxes; i++) {
        const struct uavs_post *post = &prospects->posts[uavs_place_of(end_of(route, i))];
        box = uavs_box_with(uavs_box_with(box, post->extent.low_m), post->extent.high_m);
        is_known &= post->has_grid;
    }
    return is_known && uavs_length(uavs_sub(box.high_m, box.low_m)) < prospects->tuning.link_m;
}

/* What a sender has under way, as a mean over the last of its periods, if it makes so many
 * packets in each and can transmit so many. */
static struct backlog backlog_of(const struct uavs_tuning *tuning, double made, double drained,
                                 double periods, double every_s)
{
    double queue = (double)tuning->queue;
    double peak = uavs_min(made + (periods - 1) * uavs_max(made - drained, 0), queue);
    double sent = uavs_min(peak, drained);
    return (struct backlog){peak > drained ? peak - drained / 2 : peak * peak / (2 * drained),
                            sent * uavs_min(tuning->delay_s / every_s, periods - 1)};
}

static struct backlog estimate(const struct uavs_prospects *prospects,
                               const struct uavs_module *flow)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    const struct uavs_flow_setup *route = flow->setup;
    double every_s = uavs_setting(flow, FLOW_EVERY), senders = 0, receivers = 0;
    double end_s = uavs_seconds(prospects->builder->model->duration_ns);
    end_s = flow->values[FLOW_STOP].given ? uavs_min(uavs_setting(flow, FLOW_STOP), end_s) : end_s;
    /* The first period may pass before a sender begins. */
    double periods =
        every_s > 0 ? floor((end_s - uavs_setting(flow, FLOW_START)) / every_s) - 1 : 0;
    if (periods < 1 || uavs_is_reliable(flow) || uavs_has_routers(tuning)) {
        return (struct backlog){0};
    }
    for (size_t i = 0; i < route->nsenders + route->ninboxes; i++) {
        *(i < route->nsenders ? &senders : &receivers) +=
            (double)end_of(route, i)->module->system->count;
    }
    receivers -= has_loop(route);
    bool broadcast = uavs_setting(flow, FLOW_BROADCAST) != 0;
    struct uavs_pieces pieces =
        uavs_pieces_of(tuning, flow, (int64_t)uavs_setting(flow, FLOW_SIZE));
    double count = (double)pieces.count,
           turns = tuning->mac == UAVS_TDMA ? (double)tuning->turns : 1;
    struct backlog each =
        backlog_of(tuning, count * (broadcast ? uavs_min(receivers, 1) : receivers),
                   every_s * count / pieces.total_s / turns, periods, every_s);
    bool is_clear = tuning->mac == UAVS_NO_MAC && tuning->routing == UAVS_DIRECT &&
                    tuning->burst_start == 0 && !prospects->radio->setup;
    double heard = is_clear && is_in_range(prospects, route) ? 1 - tuning->loss : 0;
    return (struct backlog){senders * each.queued,
                            senders * each.delayed * heard * (broadcast ? receivers : 1)};
}

/* Whether each run must go as the estimate has it. */
static bool is_sure(const struct uavs_prospects *prospects, const struct uavs_module *flow)
{
    const struct uavs_builder *builder = prospects->builder;
    const struct uavs_flow_setup *route = flow->setup;
    bool sure = uavs_is_calm(builder->spec->root) && !builder->model->draws_structure &&
                !uavs_is_uncertain(builder, prospects->radio->system) &&
                !uavs_is_uncertain(builder, flow->system) && !builder->model->until_done &&
                uavs_setting(flow, FLOW_ARRIVALS) != UAVS_POISSON;
    for (size_t i = 0; i < route->nsenders + route->ninboxes; i++) {
        sure &= prospects->posts[uavs_place_of(end_of(route, i))].is_fixed;
    }
    return sure;
}

enum uavs_status uavs_check_backlog(const struct uavs_prospects *prospects)
{
    enum uavs_status status = UAVS_OK;
    for (size_t f = 0; f < prospects->nflows; f++) {
        const struct uavs_module *flow = prospects->flows[f];
        struct backlog backlog = estimate(prospects, flow);
        double total = backlog.queued + backlog.delayed;
        if (!(total > UAVS_MOST_UNDER_WAY)) {
            continue;
        }
        /* Other traffic makes queues no shorter, but can take a flow's time on the air. */
        bool is_alone = prospects->nflows == 1 && uavs_setting(flow, FLOW_REPLY) == 0;
        bool sure = (is_alone || backlog.queued > UAVS_MOST_UNDER_WAY) && is_sure(prospects, flow);
        uavs_error_add(
            prospects->builder->err, !sure, flow->where,
            "flow %s %s have %.3g packets under way on radio %s, which is past the limit "
            "of %d; send less, or %s",
            flow->system->name, sure ? "would" : "may", total, prospects->radio->system->name,
            UAVS_MOST_UNDER_WAY,
            backlog.delayed > backlog.queued ? "shorten the radio's delay"
                                             : "shorten the radio's queue");
        status = sure ? UAVS_EINPUT : status;
    }
    return status;
}
