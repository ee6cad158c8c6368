#include "cli/nodes.h"

#include <string.h>

#include "base/nearest.h"
#include "extend/nodes/endpoint.h"
#include "extend/nodes/session.h"

static double read_speed(struct cli *cli, const struct cli_nodes *nodes)
{
    return nodes->speed ? cli_speed(cli, nodes->speed) : nodes->free_running ? 1 : 0;
}

/* The length of the NODE in NODE=FILE, or 0. */
static size_t node_length(const char *allowed)
{
    size_t length = strcspn(allowed, "=/");
    return allowed[length] == '=' ? length : 0;
}

static void read_keys(struct cli *cli, const struct cli_nodes *nodes,
                      struct uavs_listening *listening)
{
    if (!nodes->key != (nodes->allowed.count == 0)) {
        cli_usage_error(cli, nodes->key ? "--key lets no node join by itself; add --allow FILE for "
                                          "each node's public key"
                                        : "--allow needs the run's own secret key; add --key FILE");
    }
    if (nodes->key) {
        uavs_curve_key_read(&listening->secret, UAVS_SECRET_KEY, nodes->key, &cli->err);
    }
    struct uavs_invitee *guests = cli_alloc(cli, nodes->allowed.count, sizeof *guests);
    for (size_t i = 0; i < nodes->allowed.count; i++) {
        const char *allowed = nodes->allowed.items[i];
        size_t length = node_length(allowed);
        guests[i].node = length ? cli_copy(cli, allowed, length) : NULL;
        uavs_curve_key_read(&guests[i].key, UAVS_PUBLIC_KEY, allowed + length + (length > 0),
                            &cli->err);
    }
    listening->guests = guests;
    listening->nguests = nodes->allowed.count;
}

static void announce(void *cli, const char *address, const char *names)
{
    cli_remark(cli, "Waiting at %s for %s.", address, names);
}

static struct uavs_escort make_session(struct cli *cli, struct uavs_listening listening,
                                       bool has_keys)
{
    struct uavs_endpoint endpoint;
    uavs_endpoint_read(&endpoint, listening.address, has_keys, &cli->err);
    struct uavs_listening *kept = cli_alloc(cli, 1, sizeof *kept);
    struct uavs_session *session = cli_alloc(cli, 1, sizeof *session);
    *kept = listening;
    session->hub.listening = kept;
    return uavs_session_escort(session);
}

struct cli_escorts cli_escorts_make(struct cli *cli, const struct cli_nodes *nodes)
{
    struct uavs_listening listening = {
        .join_timeout_s =
            nodes->join_timeout ? cli_duration(cli, "--join-timeout", nodes->join_timeout) : 60,
        .timeout_s = nodes->timeout ? cli_duration(cli, "--node-timeout", nodes->timeout) : 10,
        .speed = read_speed(cli, nodes),
        .free_running = nodes->free_running,
        .announce = announce,
        .context = cli,
    };
    read_keys(cli, nodes, &listening);
    size_t count = nodes->addresses.count ? nodes->addresses.count : 1;
    struct cli_escorts escorts = {cli_alloc(cli, count, sizeof *escorts.sessions), count, NULL};
    for (size_t i = 0; i < count; i++) {
        listening.address =
            nodes->addresses.count ? nodes->addresses.items[i] : UAVS_DEFAULT_ADDRESS;
        escorts.sessions[i] = make_session(cli, listening, nodes->key);
    }
    if (listening.speed > 0) {
        struct uavs_pacer *pacer = cli_alloc(cli, 1, sizeof *pacer);
        pacer->speed = listening.speed;
        escorts.pacing = cli_alloc(cli, 1, sizeof *escorts.pacing);
        *escorts.pacing = uavs_pacing_escort(pacer);
    }
    return escorts;
}

static void check_allowed(struct cli *cli, const char *allowed, const struct uavs_spec *spec)
{
    size_t length = node_length(allowed);
    struct uavs_nearest nearest = {.wanted = cli_copy(cli, allowed, length)};
    if (length == 0 || uavs_spec_find(spec, "node", nearest.wanted)) {
        return;
    }
    UAVS_EACH_CHILD (node, spec->root) {
        if (strcmp(node->name, "node") == 0) {
            uavs_nearest_offer(&nearest, uavs_node_text(node, "id"));
        }
    }
    uavs_error_add(&cli->err, false, UAVS_NOWHERE,
                   "--allow %s: the scenario has no node \"%s\"; %s", allowed, nearest.wanted,
                   uavs_nearest_hint(&nearest));
}

const struct uavs_node *cli_nodes_check(struct cli *cli, const struct cli_nodes *nodes,
                                        const struct uavs_spec *spec)
{
    const struct uavs_node *first = uavs_node_child(spec->root, "node");
    const char *needless = nodes->free_running      ? "--free-running"
                           : nodes->addresses.count ? "--listen"
                           : nodes->key             ? "--key"
                                                    : NULL;
    if (!first && needless) {
        uavs_error_add(&cli->err, false, UAVS_NOWHERE,
                       "%s is for a scenario with a <node>, and this has none; leave it out",
                       needless);
    }
    for (size_t i = 0; first && i < nodes->allowed.count; i++) {
        check_allowed(cli, nodes->allowed.items[i], spec);
    }
    if (first) {
        uavs_zeromq_load(&cli->err);
    }
    return first;
}
