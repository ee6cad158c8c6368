#include "cli/plugins.h"

#include <pthread.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "api/registry.h"
#include "base/file.h"
#include "cli/signals.h"

/* In a worker. Standard output may carry the result file, which a plug-in's printf would spoil. */
static void divert_printing(void)
{
    __fpurge(stdout);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
}

bool cli_plugins_open(struct uavs_plugins *plugins, struct cli *cli, struct cli_list files,
                      const char *output)
{
    for (size_t i = 0; i < files.count; i++) {
        if (uavs_would_replace(files.items[i], output)) {
            cli_usage_error(cli, "the output would replace the plug-in %s; give it another name",
                            files.items[i]);
        }
    }
    if (files.count > 0) {
        pthread_atfork(NULL, NULL, divert_printing);
        cli_signals_explain_crashes(
            cli->name, "it crashed, most likely in a plug-in; to see where, build that with -g, "
                       "and give the same command to `gdb --args`");
    }
    uavs_plugins_open(plugins, &uavs_stock_registry, files.items, files.count, &cli->err);
    return cli_report(cli);
}
