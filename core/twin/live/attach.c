#include "twin/live/attach.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "model/runner.h"
#include "store/provenance.h"
#include "twin/attach.h"

/* What needs the vehicles' origin must wait for them, and the warnings come then too. */
static enum uavs_status check_scenario(const struct uavs_spec *spec,
                                       const struct uavs_registry *registry, struct uavs_error *err)
{
    struct uavs_error found = {0};
    struct uavs_runner *runner = NULL;
    const struct uavs_node *root = spec->root;
    bool lacks_origin = false;
    if (uavs_node_child(root, "twin")) {
        uavs_runner_open(&runner, spec, registry, (struct uavs_luck){0}, &found);
    }
    for (size_t i = 0; i < found.count && !uavs_node_child(root, "origin"); i++) {
        lacks_origin |= !found.messages[i].warning && strstr(found.messages[i].text, "<origin");
    }
    for (size_t i = 0; i < found.count && !lacks_origin; i++) {
        const struct uavs_remark *said = &found.messages[i];
        if (!said->warning) {
            uavs_error_add(err, false, (struct uavs_where){said->file, said->line}, "%s",
                           said->text);
        }
    }
    uavs_runner_free(runner);
    uavs_error_free(&found);
    return err->errors ? UAVS_EINPUT : UAVS_OK;
}

enum uavs_status uavs_twin_check_live(const struct uavs_spec *spec,
                                      const struct uavs_registry *registry, struct uavs_error *err)
{
    UAVS_TRY(check_scenario(spec, registry, err));
    const struct uavs_node *decision = uavs_node_child(spec->root, "decision");
    if (decision && uavs_node_text(decision, "every") && !uavs_node_text(decision, "horizon")) {
        return uavs_fail(err, UAVS_EINPUT, decision->where,
                         "a live run has no end for its futures to fly to; give <decision> a "
                         "horizon");
    }
    struct uavs_geodetic room;
    const struct uavs_geodetic *origin;
    return uavs_twin_frame(spec, &room, &origin, err);
}

enum uavs_status uavs_twin_attach_live(struct uavs_spec *spec, struct uavs_recording *recording,
                                       struct uavs_live *live, struct uavs_error *err)
{
    struct uavs_geodetic room = {0};
    const struct uavs_geodetic *origin;
    *recording = (struct uavs_recording){0};
    UAVS_TRY(uavs_twin_frame(spec, &room, &origin, err));
    UAVS_TRY(uavs_feed_open(recording, uavs_wire_name(live->wire), origin, true, err));
    UAVS_TRY(uavs_live_begin(live, recording->feed, err));
    return uavs_twin_adopt(spec, recording, err);
}

const char *uavs_live_recording_name(struct uavs_arena *arena, const char *output)
{
    bool has_place = output && !uavs_is_standard(output) && strncmp(output, "/dev/", 5) != 0;
    const char *stem = has_place ? output : "live";
    const char *dot = strrchr(uavs_base_name(stem), '.');
    int length = (int)(dot ? (size_t)(dot - stem) : strlen(stem));
    char when[sizeof "20261225T163000Z"];
    time_t now = time(NULL);
    strftime(when, sizeof when, "%Y%m%dT%H%M%SZ", gmtime(&now));
    const char *path = uavs_arena_printf(arena, "%.*s-%s.tlog", length, stem, when);
    for (int copy = 2; path && access(path, F_OK) == 0; copy++) {
        path = uavs_arena_printf(arena, "%.*s-%s-%d.tlog", length, stem, when, copy);
    }
    return path;
}
