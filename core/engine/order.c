/* The update order of a system's modules, from its connectors and declared predecessors. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "engine/link.h"

enum { UNVISITED = -1, ON_PATH = -2 }; /* in place of a level */

/* The search's way from its start to a module, each step going to a predecessor. */
struct path {
    const struct uavs_module *module;
    const struct path *from;
    struct uavs_where where; /* of the connector that led here */
};

static enum uavs_status report_cycle(const struct path *end, struct uavs_error *err)
{
    struct uavs_text names = {0};
    struct uavs_where where = end->where;
    uavs_text_add(&names, end->module->id);
    for (const struct path *step = end->from; step; step = step->from) {
        uavs_text_printf(&names, " -> %s", step->module->id);
        if (step->module == end->module) {
            break;
        }
        where = where.file ? where : step->where; /* Stock connectors have no place. */
    }
    uavs_error_add(err, false, where,
                   "the modules of %s form a cycle: %s; give one of its connectors "
                   "feedback=\"true\"",
                   end->module->system->name, uavs_text_of(&names));
    uavs_text_free(&names);
    return UAVS_EINPUT;
}

static enum uavs_status find_level(struct uavs_module *module, const struct path *from,
                                   struct uavs_where where, struct uavs_error *err)
{
    struct path path = {module, from, where};
    if (module->level == ON_PATH) {
        return report_cycle(&path, err);
    }
    if (module->level != UNVISITED) {
        return UAVS_OK;
    }
    module->level = ON_PATH;
    int level = 0;
    size_t nfields = module->kind->nfields;
    for (size_t i = 0; i < nfields + module->nafter; i++) {
        struct uavs_link link =
            i < nfields ? module->links[i]
                        : (struct uavs_link){module->after[i - nfields], .where = module->where};
        if (link.module && !link.feedback) {
            UAVS_TRY(find_level(link.module, &path, link.where, err));
            level = link.module->level >= level ? link.module->level + 1 : level;
        }
    }
    module->level = level;
    return UAVS_OK;
}

/* Within a level the faster modules come first, which keeps those that can be fused together. */
static int by_level(const void *left, const void *right)
{
    const struct uavs_module *a = *(struct uavs_module *const *)left;
    const struct uavs_module *b = *(struct uavs_module *const *)right;
    if (a->level != b->level) {
        return a->level - b->level;
    }
    if (a->period_ns != b->period_ns) {
        return a->period_ns < b->period_ns ? -1 : 1;
    }
    return strcmp(a->id, b->id);
}

enum uavs_status uavs_link_order(struct uavs_system *system, struct uavs_error *err)
{
    for (size_t i = 0; i < system->nmodules; i++) {
        system->modules[i]->level = UNVISITED;
    }
    for (size_t i = 0; i < system->nmodules; i++) {
        UAVS_TRY(find_level(system->modules[i], NULL, system->where, err));
    }
    if (system->nmodules > 0) {
        qsort(system->modules, system->nmodules, sizeof *system->modules, by_level);
    }
    return UAVS_OK;
}
