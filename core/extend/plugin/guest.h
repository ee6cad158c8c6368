/* A plug-in's kind as one of the engine's. */
#ifndef UAVS_EXTEND_PLUGIN_GUEST_H
#define UAVS_EXTEND_PLUGIN_GUEST_H

#include "engine/state.h"
#include "extend/plugin/public.h"
#include "model/builder.h"

enum { UAVS_LARGEST_INSTANCE = 32 * 1024 }; /* bytes */

/* Where one of the engine's fields lies in the plug-in's struct. */
struct uavs_plug_slot {
    size_t offset, width;
    size_t choices; /* how many there are; 0 for any number */
    bool is_written;
};

/* The field that a metric is made from. */
struct uavs_plug_source {
    int field;
    enum uavs_plug_combine combine;
};

struct uavs_guest_kind {
    struct uavs_kind kind; /* first, so that a module leads back here */
    struct uavs_plug_kind table;
    struct uavs_plug_slot *berths;   /* by field of `kind` */
    struct uavs_plug_source *gauges; /* by metric */
};

static inline const struct uavs_guest_kind *uavs_guest_of(const struct uavs_module *module)
{
    return (const struct uavs_guest_kind *)module->kind;
}

/* Checks one of a plug-in's kinds, and translates its tables. Errors are placed at `file`. */
enum uavs_status uavs_guest_adopt(struct uavs_guest_kind *guest,
                                  const struct uavs_plug_contents *plugin, size_t index,
                                  const char *file, struct uavs_arena *arena,
                                  struct uavs_error *err);

/* Whether a text can name a plug-in, a kind, a field or a metric. */
bool uavs_guest_is_name(const char *text);
#define UAVS_GUEST_NAME_RULE \
    "use up to 48 letters, digits, hyphens and underscores, starting with a letter"

/* Gives guest->kind the functions that call the plug-in's. */
void uavs_guest_hook(struct uavs_guest_kind *guest);

/* For a registry's `finish`: gives each plug-in's module what it needs of its system. */
enum uavs_status uavs_guests_settle(struct uavs_builder *builder);

#endif
