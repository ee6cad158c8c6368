#include "cli/failures.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "extend/lua/script.h"
#include "store/provenance.h"

enum { MOST_SHOWN = 3 };

/* The script whose place, as NAME:, begins the text; or NULL. */
static const struct uavs_lua_source *script_at(const struct uavs_spec *spec, const char *text)
{
    for (const struct uavs_node *node = spec->root; node;
         node = uavs_node_following(node, spec->root)) {
        const struct uavs_lua_source *script = uavs_script_source(node);
        size_t length = script ? strlen(script->name) : 0;
        if (script && strncmp(text, script->name, length) == 0 && text[length] == ':' &&
            isdigit((unsigned char)text[length + 1])) {
            return script;
        }
    }
    return NULL;
}

/* A run names a script's file as a resource, since no path may reach a result. */
static void say_with_paths(struct uavs_text *out, const struct uavs_spec *spec, const char *message)
{
    for (const char *at = message; (at = strchr(at, ' '));) {
        const struct uavs_lua_source *script = script_at(spec, ++at);
        if (script) {
            uavs_text_bytes(out, message, (size_t)(at - message));
            uavs_text_add(out, script->path);
            message = at += strlen(script->name);
        }
    }
    uavs_text_add(out, message);
}

void cli_failures_name_files(const struct uavs_spec *spec, struct uavs_error *err)
{
    for (size_t i = 0; i < err->count; i++) {
        struct uavs_text said = {0};
        say_with_paths(&said, spec, err->messages[i].text);
        char *text = said.failed ? NULL : strdup(uavs_text_of(&said));
        if (text) {
            free(err->messages[i].text);
            err->messages[i].text = text;
        }
        uavs_text_free(&said);
    }
}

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
