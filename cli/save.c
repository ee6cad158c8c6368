/* Printed output: its format, and a file that it replaces only when it is whole. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/command.h"

const char *cli_format_name(struct cli *cli, const char *given, const char *path,
                            const char *formats)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (given || !dot) {
        return given;
    }
    const char *extension = strcasecmp(dot, ".tex") == 0 ? "latex" : dot + 1;
    for (struct uavs_words words = {.rest = formats}; uavs_words_next(&words);) {
        if (strlen(extension) == words.length &&
            strncasecmp(extension, words.word, words.length) == 0) {
            return uavs_arena_bytes(&cli->arena, words.word, words.length);
        }
    }
    return NULL;
}

static bool has_extension(const char *path, const char *extensions)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (struct uavs_words words = {.rest = extensions}; dot && uavs_words_next(&words);) {
        if (strlen(dot + 1) == words.length &&
            strncasecmp(dot + 1, words.word, words.length) == 0) {
            return true;
        }
    }
    return false;
}

void cli_check_extension(struct cli *cli, const char *path, const char *own, const char *contents)
{
    static const char known[] =
        "csv tsv json md tex html htm pdf svg png h5 hdf5 xlsx xls ods docx "
        "mat parquet gpx kml kmz geojson ulg";
    if (has_extension(path, known) && !has_extension(path, own)) {
        uavs_warn(&cli->err, UAVS_IN_FILE(path), "despite its name, it will hold %s", contents);
    }
}

void cli_check_last_operand(struct cli *cli, const char *output, const char *extensions)
{
    const char *last =
        cli->operands.count > 1 ? cli->operands.items[cli->operands.count - 1] : NULL;
    if (!output && has_extension(last, extensions) && !strchr(last, '=') &&
        access(last, F_OK) != 0) {
        cli_usage_error(cli, "there is no file %s to read; to write it, give -o %s", last, last);
    }
}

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
