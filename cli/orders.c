#include "cli/orders.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "scenarios/load.h"
#include "twin/orders/bulletin.h"
#include "twin/orders/dispatcher.h"
#include "twin/orders/illusion.h"
#include "twin/orders/inquiry.h"

struct orders {
    struct cli *cli;
    const char *path;
    FILE *lines;
    struct uavs_dispatcher dispatcher;
    struct uavs_inquiry inquiry;
};

static bool is_same(const char *one, const char *other)
{
    return other && (strcmp(one, other) == 0 || uavs_would_replace(other, one));
}

static const char *objection(const struct cli_flight *flight, const struct uavs_inputs *inputs,
                             bool is_live)
{
    const char *path = flight->decisions;
    const char *log = inputs->nlogs == 1 ? inputs->logs->path : NULL;
    if (!is_live && !(log && uavs_feed_is_recorded(inputs->logs))) {
        return "is for a live run or its recording; give one of those to --twin";
    }
    if (flight->fork_at) {
        return "lists what a run decides as it goes; leave out --fork-at";
    }
    bool collides =
        is_same(path, flight->output) || is_same(path, flight->live.record) ||
        (!uavs_is_standard(path) && (is_same(path, log) || is_same(path, inputs->scenario)));
    return collides ? "would overwrite another file of this run; give it its own" : NULL;
}

enum uavs_status cli_orders_check(struct cli *cli, const struct cli_flight *flight,
                                  const struct uavs_inputs *inputs, bool is_live)
{
    const struct uavs_node *decision = uavs_node_child(inputs->spec.root, "decision");
    bool decides = decision && uavs_node_text(decision, "every");
    const char *flaw = !flight->decisions ? NULL
                       : !decides ? "would stay empty; give the scenario a <decision every=\"...\">"
                                  : objection(flight, inputs, is_live);
    if (flaw) {
        return uavs_fail(&cli->err, UAVS_EINPUT, UAVS_NOWHERE, "--decisions %s", flaw);
    }
    if (flight->decisions && !uavs_is_standard(flight->decisions)) {
        UAVS_TRY(uavs_output_check(flight->decisions, &cli->err));
    }
    if (inputs->scenario) {
        UAVS_TRY(uavs_scenario_check_output(&inputs->spec, inputs->scenario, flight->decisions,
                                            &cli->err));
    }
    return decides && (is_live || flight->decisions) ? uavs_orders_check(&inputs->spec, &cli->err)
                                                     : UAVS_OK;
}

static enum uavs_status open_lines(void *context, const struct uavs_live_view *view,
                                   struct uavs_error *err)
{
    struct orders *orders = context;
    UAVS_TRY(uavs_orders_check_places(view->model, err));
    orders->lines = !orders->path                    ? NULL
                    : uavs_is_standard(orders->path) ? stdout
                                                     : fopen(orders->path, "we");
    return orders->lines || !orders->path ? UAVS_OK
                                          : uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(orders->path),
                                                      "cannot write: %s", strerror(errno));
}

/* Whoever reads the lines may act on them, so none waits in a buffer. */
static void print_line(void *context, const struct uavs_live_view *view,
                       const struct uavs_live_decision *decision)
{
    struct orders *orders = context;
    if (orders->lines) {
        struct uavs_text line = {0};
        uavs_bulletin_write(&line, view, decision);
        fputs(uavs_text_of(&line), orders->lines);
        fflush(orders->lines);
        uavs_text_free(&line);
    }
}

static void close_lines(void *context)
{
    struct orders *orders = context;
    if (orders->lines && orders->lines != stdout) {
        bool failed = ferror(orders->lines);
        if (fclose(orders->lines) != 0 || failed) {
            uavs_warn(&orders->cli->err, UAVS_IN_FILE(orders->path),
                      "some decisions could not be written; replay the recording to get them");
        }
    }
    orders->lines = NULL;
}

void cli_orders_plug_in(struct cli *cli, const struct cli_flight *flight, struct uavs_live *run)
{
    if (!run->wire && !flight->decisions) {
        return;
    }
    struct orders *orders = cli_alloc(cli, 1, sizeof *orders);
    bool prints = !flight->live.send && !uavs_is_standard(flight->output);
    orders->cli = cli;
    orders->path = flight->decisions ? flight->decisions : prints ? "-" : NULL;
    if (flight->live.send) {
        uavs_live_add_hooks(run, uavs_dispatching_hooks(&orders->dispatcher));
        uavs_live_add_hooks(run, uavs_inquiring_hooks(&orders->inquiry));
        uavs_live_add_hooks(run, uavs_illusion_hooks());
    }
    uavs_live_add_hooks(
        run, (struct uavs_live_hooks){orders, open_lines, print_line, .end = close_lines});
}
