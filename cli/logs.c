#include "cli/logs.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/units.h"

static const double MOST_OFFSET_S = 1e9;

/* The value of an option that stands between two places of the command line, or NULL. */
static const char *between(struct cli *cli, const char *option, struct cli_list given, int after,
                           int before)
{
    const char *found = NULL;
    for (size_t i = 0; i < given.count; i++) {
        if (given.places[i] <= after || given.places[i] >= before) {
            continue;
        }
        if (found) {
            cli_usage_error(cli, "%s is given twice for one log; put each after its own log",
                            option);
        }
        found = given.items[i];
    }
    return found;
}

static const char *value_for(struct cli *cli, const char *option, struct cli_list given,
                             struct cli_list named, size_t log)
{
    int next = log + 1 < named.count ? named.places[log + 1] : INT_MAX;
    const char *own = between(cli, option, given, named.places[log], next);
    const char *shared = between(cli, option, given, 0, named.places[0]);
    return own ? own : shared;
}

static int64_t offset_ns(struct cli *cli, const char *text)
{
    double offset_s = cli_quantity(text, "s");
    if (!(fabs(offset_s) <= MOST_OFFSET_S)) {
        cli_usage_error(cli, "--offset cannot be \"%s\"; give a time, such as 12.5s", text);
    }
    return offset_s < 0 ? -uavs_ns(-offset_s) : uavs_ns(offset_s);
}

/* A file that exists is a path, even with "=" in its name. */
static struct uavs_log split_name(struct cli *cli, const char *text)
{
    size_t length = strcspn(text, "=/");
    if (text[length] != '=' || access(text, F_OK) == 0) {
        return (struct uavs_log){.path = text};
    }
    if (length == 0 || text[length + 1] == '\0') {
        cli_usage_error(cli, "a log cannot be \"%s\"; write LOG or NAME=LOG", text);
    }
    const char *name = cli_copy(cli, text, length);
    return (struct uavs_log){.path = text + length + 1, .name = name};
}

struct uavs_log *cli_logs(struct cli *cli, struct cli_list named,
                          const struct cli_log_options *given)
{
    if (named.count == 0 && given->maps.count + given->offsets.count > 0) {
        cli_usage_error(cli, "%s applies to a flight log, and none is named",
                        given->maps.count > 0 ? "--map" : "--offset");
    }
    struct uavs_log *logs = cli_alloc(cli, named.count, sizeof *logs);
    for (size_t i = 0; i < named.count; i++) {
        logs[i] = split_name(cli, named.items[i]);
        logs[i].map = value_for(cli, "--map", given->maps, named, i);
        const char *offset = value_for(cli, "--offset", given->offsets, named, i);
        logs[i].has_offset = offset != NULL;
        logs[i].offset_ns = offset ? offset_ns(cli, offset) : 0;
    }
    return logs;
}
