#include "store/plugins.h"

#include <string.h>

#include "store/provenance.h"
#include "store/reader.h"
#include "store/sheet.h"

enum { MOST_PLUGINS = 1 << 16 };

void uavs_plugins_write(struct uavs_book *book, struct uavs_plugin_notes plugins)
{
    if (plugins.count == 0) {
        return;
    }
    size_t width = 0;
    for (size_t i = 0; i < plugins.count; i++) {
        width = uavs_wider(width, plugins.items[i].name);
    }
    struct uavs_sheet sheet;
    uavs_sheet_open(&sheet, book, UAVS_PLUGINS_GROUP);
    uavs_sheet_add_text(&sheet, "name", width);
    uavs_sheet_add_text(&sheet, "digest", sizeof(struct uavs_digest) - 1);
    for (size_t i = 0; i < plugins.count; i++) {
        uavs_sheet_text(&sheet, plugins.items[i].name);
        uavs_sheet_text(&sheet, plugins.items[i].digest);
    }
    uavs_sheet_close(&sheet);
}

static const char **texts_of(const struct uavs_stored_table *table, const char *name,
                             struct uavs_error *err)
{
    const struct uavs_stored_column *column = uavs_stored_find(table, name);
    const char **texts;
    return column && column->type == UAVS_STORED_TEXT &&
                   uavs_stored_all_texts(column, &texts, err) == UAVS_OK
               ? texts
               : NULL;
}

static bool read_notes(struct uavs_reader *reader, struct uavs_plugin_notes *plugins,
                       struct uavs_error *err)
{
    struct uavs_stored_table table;
    if (uavs_reader_table(reader, UAVS_PLUGINS_GROUP, &table, err) != UAVS_OK ||
        table.nrows > MOST_PLUGINS) {
        return false;
    }
    if (table.nrows == 0) {
        return true;
    }
    const char **names = texts_of(&table, "name", err), **digests = texts_of(&table, "digest", err);
    struct uavs_plugin_note *notes = uavs_arena_alloc(&reader->arena, table.nrows, sizeof *notes);
    if (!names || !digests || !notes) {
        return false;
    }
    for (size_t i = 0; i < table.nrows; i++) {
        notes[i] = (struct uavs_plugin_note){names[i], digests[i], NULL};
    }
    *plugins = (struct uavs_plugin_notes){notes, table.nrows};
    return true;
}

bool uavs_plugins_read(struct uavs_reader *reader, struct uavs_plugin_notes *plugins)
{
    struct uavs_error unsaid = {0};
    *plugins = (struct uavs_plugin_notes){0};
    bool sound = read_notes(reader, plugins, &unsaid);
    uavs_error_free(&unsaid);
    return sound;
}

enum uavs_status uavs_plugins_match(struct uavs_plugin_notes stored, struct uavs_plugin_notes given,
                                    const char *source, bool compares, struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < stored.count; i++) {
        const struct uavs_plugin_note *then = &stored.items[i];
        const struct uavs_plugin_note *now = uavs_plugin_find(given, then->name);
        if (!now) {
            status = uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(source),
                               "it was made with the plug-in \"%s\" (%s), which is missing; give "
                               "its file with --plugin",
                               then->name, then->digest);
        } else if (strcmp(now->digest, then->digest) != 0) {
            uavs_error_add(err, compares, UAVS_IN_FILE(source),
                           "it was made with the plug-in \"%s\" (%s), and %s differs (%s); %s",
                           then->name, then->digest, now->path, now->digest,
                           compares ? "runs will match only if that computes the same"
                                    : "give --plugin the original, or start afresh");
            status = compares ? status : UAVS_EINPUT;
        }
    }
    return status;
}
