#include "analysis/sample/keys.h"

#include <math.h>
#include <string.h>

static bool takes_name(const struct uavs_heading *heading, const char *name)
{
    size_t length = strlen(heading->name);
    if (strncmp(name, heading->name, length) != 0) {
        return false;
    }
    const char *suffix = name + length;
    return !*suffix ||
           (heading->show == UAVS_SHOW_INTERVAL && uavs_words_find("_lo _hi", suffix) >= 0);
}

void uavs_keyed_columns(struct uavs_table *table, const struct uavs_sample *sample,
                        const struct uavs_heading *headings, size_t nheadings)
{
    static const struct uavs_heading source = {"source", .key = true};
    bool shows_source = uavs_sample_shows_source(sample);
    if (shows_source) {
        uavs_table_column(table, source);
    }
    for (size_t key = 0; key < sample->nkeys; key++) {
        const struct uavs_swept *swept = sample->keys[key];
        bool taken = shows_source && takes_name(&source, swept->name);
        for (size_t i = 0; i < nheadings; i++) {
            taken |= takes_name(&headings[i], swept->name);
        }
        struct uavs_text name = {0};
        uavs_text_printf(&name, "%s%s", taken ? "param." : "", swept->name);
        enum uavs_show show = swept->numbers ? UAVS_SHOW_EXACT : UAVS_SHOW_TEXT;
        uavs_table_column(table, (struct uavs_heading){uavs_text_of(&name), show, .key = true});
        table->failed |= name.failed;
        uavs_text_free(&name);
    }
    for (size_t i = 0; i < nheadings; i++) {
        uavs_table_column(table, headings[i]);
    }
}

void uavs_keyed_row(struct uavs_table *table, const struct uavs_sample *sample,
                    const struct uavs_run_group *group)
{
    if (uavs_sample_shows_source(sample)) {
        uavs_table_text(table, group->source->label);
    }
    for (size_t key = 0; key < sample->nkeys; key++) {
        struct uavs_setting setting = group->settings[key];
        /* People see a quantity with its unit, as they wrote it. */
        bool has_unit = *sample->keys[key]->unit || (setting.text && strchr(setting.text, '%'));
        if ((has_unit && uavs_format_is_for_people(table->format)) || setting.is_range ||
            isnan(setting.number)) {
            uavs_table_text(table, setting.text);
        } else {
            uavs_table_number(table, setting.number);
        }
    }
}

const char *uavs_group_label(struct uavs_sample *sample, size_t group, const char *name)
{
    const struct uavs_run_group *keys = &sample->groups[group];
    struct uavs_text label = {0};
    uavs_text_add(&label, uavs_sample_shows_source(sample) ? keys->source->label : "");
    for (size_t key = 0; key < sample->nparameters; key++) {
        if (keys->settings[key].text) {
            uavs_text_printf(&label, "%s%s = %s", label.length > 0 ? ", " : "",
                             sample->keys[key]->name, keys->settings[key].text);
        }
    }
    if (name) {
        uavs_text_printf(&label, "%s%s", label.length > 0 ? ", " : "", name);
    }
    const char *copy = label.failed ? NULL : uavs_arena_text(&sample->arena, uavs_text_of(&label));
    uavs_text_free(&label);
    return copy;
}
