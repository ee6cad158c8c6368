/* Printed output that replaces its file only when it is whole. */
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "cli/command.h"

enum uavs_status cli_save(struct cli *cli, const char *path, cli_printer *print, void *context)
{
    struct uavs_output output;
    UAVS_TRY(uavs_output_open(&output, path, &cli->err));
    FILE *out = fopen(output.temp_path, "we");
    enum uavs_status status = out ? print(cli, context, out) : UAVS_OK;
    bool written = out && fflush(out) == 0 && !ferror(out);
    int cause = errno;
    if (out && fclose(out) != 0 && written) {
        written = false;
        cause = errno;
    }
    if (status == UAVS_OK && !written) {
        status = uavs_fail(&cli->err, UAVS_EIO, UAVS_IN_FILE(output.path), "cannot write it: %s",
                           strerror(cause));
    }
    if (status != UAVS_OK || !cli_report(cli)) {
        uavs_output_discard(&output);
        return uavs_first_failure(status, UAVS_EINPUT);
    }
    return uavs_output_commit(&output, &cli->err);
}
