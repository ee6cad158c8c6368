#include "store/identity.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "base/maths.h"
#include "base/version.h"
#include "store/bulk.h"
#include "store/codec.h"

static uint64_t hash_resource(uint64_t hash, const struct uavs_resource *resource)
{
    hash = uavs_hash_word(hash, resource->size);
    for (size_t i = 0; i < resource->size; i++) {
        hash = uavs_hash_word(hash, (unsigned char)resource->bytes[i]);
    }
    return hash;
}

uint64_t uavs_scenario_digest(const struct uavs_provenance *study)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < study->nresources; i++) {
        hash = hash_resource(hash, &study->resources[i]);
    }
    for (size_t i = 0; i < study->nlogs; i++) {
        const struct uavs_file_note *file = &study->logs[i].file;
        hash = uavs_hash_word(uavs_hash_word(hash, file->size), file->crc);
    }
    return hash;
}

/* Adds a line unless the value is empty, and clears the value. A hash stands for whatever of it is
 * too long, or no plain ASCII. */
static void add_line(struct uavs_text *identity, const char *name, struct uavs_text *value)
{
    enum { MOST_SHOWN = 100 };
    const char *text = uavs_text_of(value);
    int shown = 0;
    while (shown < MOST_SHOWN && text[shown] >= ' ' && text[shown] <= '~') {
        shown++;
    }
    if (text[shown]) {
        uavs_text_printf(identity, "%s: %.*s... (%016" PRIx64 ")\n", name, shown, text,
                         uavs_hash_text(0, text));
    } else if (shown > 0) {
        uavs_text_printf(identity, "%s: %s\n", name, text);
    }
    identity->failed |= value->failed;
    uavs_text_clear(value);
}

static const char *after(const struct uavs_text *value, const char *separator)
{
    return value->length > 0 ? separator : "";
}

static void list_overrides(struct uavs_text *value, const struct uavs_provenance *study)
{
    for (size_t i = 0; i < study->noverrides; i++) {
        uavs_text_printf(value, "%s%s=%s", after(value, " "), study->overrides[i].name,
                         study->overrides[i].value);
    }
}

static void list_cells(struct uavs_text *value, const struct uavs_provenance *study)
{
    for (size_t i = 0; i < study->nswept; i++) {
        uavs_text_printf(value, "%s%s", after(value, " "), study->swept[i].name);
        for (size_t cell = 0; cell < study->ncells; cell++) {
            uavs_text_printf(value, "%c%s", cell ? ',' : '=', study->swept[i].texts[cell]);
        }
    }
}

static void list_logs(struct uavs_text *value, const struct uavs_provenance *study)
{
    for (size_t i = 0; i < study->nlogs; i++) {
        const struct uavs_log *log = &study->logs[i].log;
        uavs_text_printf(value, "%s%s%s%s", after(value, ", "), log->name ? log->name : "",
                         log->name ? "=" : "", uavs_base_name(log->path));
        if (log->map) {
            uavs_text_printf(value, " --map %s", log->map);
        }
        if (log->has_offset) {
            uavs_text_printf(value, " --offset %s", uavs_digits(uavs_seconds(log->offset_ns)).text);
        }
    }
}

static void list_forks(struct uavs_text *value, const struct uavs_forks *forks)
{
    if (forks->count > 0) {
        uavs_text_printf(value, "%" PRIu32 " futures%s at", forks->futures,
                         forks->prunes ? ", pruned," : "");
    }
    for (size_t i = 0; i < forks->count; i++) {
        uavs_text_printf(value, " %ss", uavs_digits(uavs_seconds(forks->times_ns[i])).text);
    }
}

static void list_extras(struct uavs_text *value, const struct uavs_provenance *study)
{
    const struct {
        bool stored;
        const char *word;
    } extras[] = {{study->has_trace, "trace"},
                  {study->has_events, "events"},
                  {study->has_all_records, "records"},
                  {study->has_timing, "timing"},
                  {study->nlogs > 0 && study->logs->file.bytes, "logs"},
                  {study->embeds && uavs_has_bulk(study), "maps"}};
    for (size_t i = 0; i < UAVS_COUNT(extras); i++) {
        if (extras[i].stored) {
            uavs_text_printf(value, "%s%s", after(value, " "), extras[i].word);
        }
    }
}

/* Tells builds of one release apart where their journals would be misread. */
static uint64_t hash_columns(const struct uavs_layout *layout)
{
    uint64_t hash = uavs_hash_word(0, layout->ntrace);
    for (size_t i = 0; i < layout->ncolumns; i++) {
        hash = uavs_hash_text(hash, layout->columns[i].name);
    }
    return hash;
}

void uavs_identity_write(struct uavs_text *identity, const struct uavs_provenance *study)
{
    struct uavs_text value = {0};
    uavs_text_printf(identity, UAVS_ASPECT_RELEASE ": %s\ndesign: %s\n", UAVS_VERSION,
                     study->design.name ? study->design.name : "random");
    if (study->design.points) { /* before the scenario, whose digest covers them too */
        uavs_text_printf(identity, "file of points: %016" PRIx64 "\n",
                         hash_resource(0, &study->resources[study->nresources - 1]));
    }
    uavs_text_printf(identity, "scenario: %016" PRIx64 "\nseed: %" PRIu64 "\n",
                     uavs_scenario_digest(study), study->seed);
    for (size_t i = 0; i < study->plugins.count; i++) {
        uavs_text_printf(identity, UAVS_ASPECT_PLUGIN "%s: %s\n", study->plugins.items[i].name,
                         study->plugins.items[i].digest);
    }
    const char *codec = uavs_codec_of_layout(study->layout);
    uavs_text_add(&value, codec ? codec : "");
    add_line(identity, UAVS_ASPECT_CODEC, &value);
    list_overrides(&value, study);
    add_line(identity, "--set", &value);
    list_cells(&value, study);
    add_line(identity, "sweep", &value);
    list_logs(&value, study);
    add_line(identity, "replay", &value);
    list_forks(&value, &study->forks);
    add_line(identity, "forking", &value);
    list_extras(&value, study);
    add_line(identity, UAVS_ASPECT_EXTRAS, &value);
    uavs_text_add(&value, study->scope.until ? study->scope.until : "");
    add_line(identity, "--until", &value);
    uavs_text_printf(identity, "set of columns: %016" PRIx64 "\n", hash_columns(study->layout));
    if (study->free_running) {
        uavs_text_add(identity, "clock: free-running\n");
    }
    if (study->first_replication > 0) {
        uavs_text_printf(identity, "first replication: %" PRIu64 "\n", study->first_replication);
    }
    if (study->design.size > 0) {
        uavs_text_printf(identity, UAVS_ASPECT_POINTS ": %" PRIu64 "\n", study->design.size);
    }
    if (study->scope.shards > 0) {
        uavs_text_printf(identity, UAVS_ASPECT_SHARD ": %" PRIu64 "/%" PRIu64 "\n",
                         study->scope.shard, study->scope.shards);
    }
    uavs_text_free(&value);
}

/* Reads the line at *rest, and moves on. False at the end. */
static bool next_aspect(const char **rest, struct uavs_aspect *aspect)
{
    const char *line = *rest;
    int length = (int)strcspn(line, "\n");
    int name_length = (int)strcspn(line, ":\n");
    int value_at = name_length + 2 < length ? name_length + 2 : length;
    snprintf(aspect->name, sizeof aspect->name, "%.*s", name_length, line);
    snprintf(aspect->value, sizeof aspect->value, "%.*s", length - value_at, line + value_at);
    *rest += length + (line[length] == '\n');
    return *line != '\0';
}

struct uavs_aspect uavs_identity_aspect(const char *identity, const char *name)
{
    struct uavs_aspect aspect;
    while (next_aspect(&identity, &aspect)) {
        if (strcmp(aspect.name, name) == 0) {
            return aspect;
        }
    }
    aspect = (struct uavs_aspect){.value = "none"};
    snprintf(aspect.name, sizeof aspect.name, "%s", name);
    return aspect;
}

bool uavs_identities_differ(const char *a, const char *b, const char *ignored,
                            struct uavs_aspect differing[2])
{
    /* Each may lack lines that the other has, and those come before what follows from them. */
    const char *rests[] = {a, b};
    for (size_t turn = 0; *rests[0] || *rests[1]; turn++) {
        struct uavs_aspect aspect;
        if (!next_aspect(&rests[turn % 2], &aspect) ||
            (ignored && strcmp(aspect.name, ignored) == 0)) {
            continue;
        }
        differing[0] = uavs_identity_aspect(a, aspect.name);
        differing[1] = uavs_identity_aspect(b, aspect.name);
        if (strcmp(differing[0].value, differing[1].value) != 0) {
            return true;
        }
    }
    return false;
}
