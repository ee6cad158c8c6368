/* The shell command that flies a run again. */
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/maths.h"
#include "store/provenance.h"

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_"

void uavs_shell_word(struct uavs_text *command, const char *text)
{
    if (*text && text[strspn(text, PLAIN)] == '\0') {
        uavs_text_add(command, text);
        return;
    }
    uavs_text_add(command, "'");
    for (; *text; text++) {
        if (*text == '\'') {
            uavs_text_add(command, "'\\''");
        } else {
            uavs_text_bytes(command, text, 1);
        }
    }
    uavs_text_add(command, "'");
}

static void add_set(struct uavs_text *command, const char *name, const char *value)
{
    uavs_text_add(command, " --set ");
    uavs_shell_word(command, name);
    uavs_text_add(command, "=");
    uavs_shell_word(command, value);
}

/* Gives the path by which a command names a file. */
typedef const char *path_shown(const char *path);

static const char *whole_path(const char *path)
{
    return path;
}

static void add_time(struct uavs_text *command, const char *option, int64_t time_ns)
{
    uavs_text_printf(command, " %s %ss", option, uavs_digits(uavs_seconds(time_ns)).text);
}

static void add_log(struct uavs_text *command, const struct uavs_log *log, path_shown *shown)
{
    uavs_text_add(command, " --twin ");
    if (log->name) {
        uavs_shell_word(command, log->name);
        uavs_text_add(command, "=");
    }
    uavs_shell_word(command, shown(log->path));
    if (log->map) {
        uavs_text_add(command, " --map ");
        uavs_shell_word(command, log->map);
    }
    if (log->has_offset) {
        add_time(command, "--offset", log->offset_ns);
    }
}

static void add_settings(struct uavs_text *command, const struct uavs_provenance *study,
                         size_t cell)
{
    for (size_t i = 0; i < study->noverrides; i++) {
        add_set(command, study->overrides[i].name, study->overrides[i].value);
    }
    for (size_t i = 0; i < study->nswept; i++) {
        add_set(command, study->swept[i].name, study->swept[i].texts[cell]);
    }
}

static void add_design(struct uavs_text *command, const struct uavs_design *design,
                       path_shown *shown)
{
    if (design->is_named) {
        const char *name = design->points ? shown(design->points->path) : design->name;
        bool looks_like_name = design->points && !strpbrk(name, "./");
        uavs_text_add(command, looks_like_name ? " --design ./" : " --design ");
        uavs_shell_word(command, name);
    }
    if (design->size > 0) {
        uavs_text_printf(command, " -n %" PRIu64, design->size);
    }
}

/* A stored command calls each file by its plug-in's name. */
static void add_plugins(struct uavs_text *command, struct uavs_plugin_notes plugins, bool stored)
{
    for (size_t i = 0; i < plugins.count; i++) {
        uavs_text_add(command, " --plugin ");
        uavs_shell_word(command, stored ? plugins.items[i].name : plugins.items[i].path);
        uavs_text_add(command, stored ? ".so" : "");
    }
}

static void add_command(struct uavs_text *command, const struct uavs_provenance *study,
                        const char *scenario, path_shown *shown, uint64_t run)
{
    const struct uavs_resumption *resumption = &study->resumption;
    struct uavs_run_key key = uavs_key_of(study, run);
    uavs_text_add(command, "uavs-run");
    if (resumption->path) {
        uavs_text_add(command, " --from ");
        uavs_shell_word(command, shown(resumption->path));
        uavs_text_add(command, resumption->reseeds ? " --reseed" : "");
    } else {
        if (scenario) {
            bool looks_like_option = scenario[0] == '-' && scenario[1] != '\0';
            uavs_text_add(command, looks_like_option ? " ./" : " ");
            uavs_shell_word(command, scenario);
        }
        add_settings(command, study, key.cell);
        add_design(command, &study->design, shown);
    }
    add_plugins(command, study->plugins, shown != whole_path);
    for (size_t i = 0; i < study->nlogs; i++) {
        add_log(command, &study->logs[i].log, shown);
    }
    if (!resumption->path || resumption->reseeds) {
        uavs_text_printf(command, " --seed %" PRIu64 " --rep %" PRIu64, study->seed,
                         key.replication);
    }
    if (key.forked) {
        add_time(command, "--fork-at", study->forks.times_ns[key.fork]);
        uavs_text_printf(command, " --futures %" PRIu32, key.future + 1);
    }
}

void uavs_rerun_command(struct uavs_text *command, const struct uavs_provenance *study,
                        const char *scenario, uint64_t run)
{
    add_command(command, study, scenario, whole_path, run);
}

void uavs_stored_rerun_command(struct uavs_text *command, const struct uavs_provenance *study,
                               uint64_t run)
{
    const char *scenario = study->nresources ? study->resources[0].name : "-";
    add_command(command, study, scenario, uavs_base_name, run);
}

void uavs_rerun_from_command(struct uavs_text *command, const char *results, uint64_t run)
{
    uavs_text_add(command, "uavs-run --rerun ");
    uavs_shell_word(command, results && !uavs_is_standard(results) ? results : "RESULTS");
    uavs_text_printf(command, " --run %" PRIu64, run);
}
