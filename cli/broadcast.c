#include "cli/broadcast.h"

#include "extend/autopilot/broadcast.h"

static void remark(void *cli, const char *text)
{
    cli_remark(cli, "%s", text);
}

static void check_company(struct cli *cli, const struct cli_flight *flight,
                          const struct uavs_spec *spec)
{
    const struct uavs_node *node = uavs_node_child(spec->root, "node");
    const char *refused = flight->fork_at    ? "--fork-at"
                          : flight->snapshot ? "--snapshot"
                          : flight->rerun    ? "--rerun"
                                             : NULL;
    if (refused) {
        uavs_error_add(&cli->err, false, UAVS_NOWHERE,
                       "--mavlink flies one history of simulated vehicles, once; leave out %s",
                       refused);
    }
    if (node) {
        uavs_error_add(&cli->err, false, node->where,
                       "a run keeps time with its nodes or with a ground station, and not with "
                       "both; remove this <node>, or leave out --mavlink");
    }
}

const struct uavs_escort *cli_broadcast_escort(struct cli *cli, const struct cli_flight *flight,
                                               const struct uavs_spec *spec,
                                               const struct uavs_escort *pacing, bool *commanded)
{
    const double usual_s = 0.1, shortest_s = 1e-3;
    check_company(cli, flight, spec);
    double period_s = flight->mavlink_every
                          ? cli_duration(cli, "--mavlink-every", flight->mavlink_every)
                          : usual_s;
    struct uavs_broadcast *broadcast = cli_alloc(cli, 1, sizeof *broadcast);
    struct uavs_escort *escort = cli_alloc(cli, 1, sizeof *escort);
    *broadcast = (struct uavs_broadcast){
        .link = {flight->mavlink, UAVS_WIRE_VEHICLE, flight->live.key, flight->live.allow_unsigned,
                 .must_send = true},
        .pacer =
            pacing ? *(const struct uavs_pacer *)pacing->context : (struct uavs_pacer){.speed = 1},
        .period_ns = uavs_ns(uavs_max(period_s, shortest_s)),
        .remark = remark,
        .context = cli,
    };
    broadcast->commanded = commanded;
    uavs_wire_check(&broadcast->link, &cli->err);
    *escort = uavs_broadcast_escort(broadcast);
    return escort;
}
