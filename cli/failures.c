#include "cli/failures.h"

#include <inttypes.h>

#include "base/text.h"
#include "store/provenance.h"

enum { MOST_SHOWN = 3 };

static void add_option(struct uavs_text *command, const char *option, const char *value)
{
    if (value) {
        uavs_text_printf(command, " %s ", option);
        uavs_shell_word(command, value);
    }
}

/* A result does not hold how its nodes joined. A lone run takes one address. */
static void add_node_options(struct uavs_text *command, const struct cli_nodes *nodes)
{
    add_option(command, "--listen", nodes->addresses.count > 0 ? nodes->addresses.items[0] : NULL);
    add_option(command, "--key", nodes->key);
    for (size_t i = 0; i < nodes->allowed.count; i++) {
        add_option(command, "--allow", nodes->allowed.items[i]);
    }
    add_option(command, "--join-timeout", nodes->join_timeout);
    add_option(command, "--node-timeout", nodes->timeout);
}

static enum uavs_status report_one(const struct cli_failures *failures, uint64_t row,
                                   struct uavs_error *err)
{
    const struct uavs_stored_table *table = &failures->results->failures;
    double run;
    const char *message;
    UAVS_TRY(uavs_stored_numbers(uavs_stored_find(table, "run"), row, 1, &run, err));
    UAVS_TRY(uavs_stored_texts(uavs_stored_find(table, "message"), row, 1, &message, err));
    struct uavs_text command = {0};
    if (failures->flight->merges) {
        uavs_rerun_from_command(&command, failures->flight->output, (uint64_t)run);
    } else {
        uavs_rerun_command(&command, failures->study, failures->scenario, (uint64_t)run);
        add_node_options(&command, &failures->flight->nodes);
    }
    uavs_error_add(err, false, UAVS_NOWHERE, "run %.0f failed: %s; to repeat it: %s", run, message,
                   uavs_text_of(&command));
    uavs_text_free(&command);
    return UAVS_OK;
}

enum cli_exit cli_failures_report(const struct cli_failures *failures, struct uavs_error *err)
{
    uint64_t nfailed = failures->results->failures.nrows;
    if (nfailed == 0) {
        return CLI_DONE;
    }
    for (uint64_t row = 0; row < nfailed && row < MOST_SHOWN; row++) {
        if (report_one(failures, row, err) != UAVS_OK) {
            return CLI_TROUBLE;
        }
    }
    uavs_error_add(err, false, UAVS_NOWHERE,
                   "%" PRIu64 " of %" PRIu64 " runs failed, and are in no figure%s", nfailed,
                   nfailed + failures->results->runs.nrows,
                   failures->flight->output ? "; the results are marked incomplete" : "");
    return CLI_RUNS_MISSING;
}
