/* Where the numbers came from: each file's release, seed, settings and inputs. */
#include <inttypes.h>
#include <string.h>

#include "analysis/fields.h"
#include "analysis/report/sections.h"
#include "base/encoding.h"
#include "store/recipe.h"

enum { MOST_VALUES = 50, MOST_SCENARIO_BYTES = 64 * 1024 };

#define FACT(html, name, ...) \
    (uavs_html_element(html, "dt", "%s", name), uavs_html_element(html, "dd", __VA_ARGS__))

static void write_sweep(struct uavs_html *html, const struct uavs_swept *swept, size_t ncells)
{
    struct uavs_arena arena = {0};
    struct uavs_names values = {0};
    for (size_t cell = 0; cell < ncells && values.count <= MOST_VALUES; cell++) {
        html->failed |= uavs_names_add(&arena, &values, swept->texts[cell]) == SIZE_MAX;
    }
    struct uavs_text list = {0};
    for (size_t i = 0; i < values.count; i++) {
        uavs_text_printf(&list, "%s%s", i > 0 ? ", " : "",
                         i < MOST_VALUES ? values.items[i] : "and more");
    }
    FACT(html, "Swept", "%s = %s", swept->name, uavs_text_of(&list));
    html->failed |= list.failed;
    uavs_text_free(&list);
    uavs_arena_free(&arena);
}

static void write_study(struct uavs_html *html, const struct uavs_results *results)
{
    FACT(html, "Scenario", "%s, digest %s", results->scenario, results->digest);
    FACT(html, "Flown by", "uavs %s", results->version);
    FACT(html, "Seed", "%" PRIu64, results->seed);
    FACT(html, "Design", "%s", results->design);
    FACT(html, "Replications", "%" PRIu64 ", from number %" PRIu64, results->replications,
         results->first_replication);
    for (size_t i = 0; i < results->noverrides; i++) {
        FACT(html, "Set", "%s = %s", results->overrides[i].name, results->overrides[i].value);
    }
    for (size_t i = 0; i < results->nswept; i++) {
        write_sweep(html, &results->swept[i], results->ncells);
    }
    if (results->forks.count > 0) {
        FACT(html, "Forks", "%zu; futures to a branch: %" PRIu32 "; pruned: %" PRIu64,
             results->forks.count, results->forks.futures, results->pruned);
    }
    if (results->has_origin) {
        FACT(html, "Origin", "latitude %.7f°, longitude %.7f°, altitude %.1f m",
             results->origin.lat_deg, results->origin.lon_deg, results->origin.alt_m);
    }
    if (results->has_utc) {
        FACT(html, "Time 0", "%s", uavs_utc_after(results->start_utc_ns, 0).text);
    }
}

static void write_input(struct uavs_html *html, const char *sort, const char *path,
                        const struct uavs_file_note *note)
{
    if (note->is_known) {
        FACT(html, sort, "%s, %" PRIu64 " bytes, %s", path, note->size,
             uavs_file_digest(note).text);
    } else {
        FACT(html, sort, "read from a pipe");
    }
}

static void write_inputs(struct uavs_html *html, const struct uavs_recipe *recipe)
{
    for (size_t i = 1; i < recipe->nresources; i++) {
        FACT(html, "Resource", "%s, %zu bytes", recipe->resources[i].name,
             recipe->resources[i].size);
    }
    for (size_t i = 0; i < recipe->nlogs; i++) {
        write_input(html, "Log", recipe->logs[i].log.path, &recipe->logs[i].file);
    }
    if (recipe->resumption.path) {
        write_input(html, "Snapshot", recipe->resumption.path, &recipe->resumption.file);
    }
}

static void write_scenario(struct uavs_html *html, const struct uavs_resource *scenario)
{
    struct uavs_arena arena = {0};
    const char *decoded = uavs_decoded(&arena, scenario->bytes, scenario->size);
    size_t size = decoded ? strlen(decoded) : scenario->size;
    bool whole = size <= MOST_SCENARIO_BYTES;
    fputs("<details><summary>The scenario file</summary>\n<pre tabindex=\"0\">", html->out);
    uavs_html_lines(html, decoded ? decoded : scenario->bytes, whole ? size : MOST_SCENARIO_BYTES);
    fputs("</pre>\n", html->out);
    if (!whole) {
        uavs_html_note(html, "These are the first %d of %zu bytes.", MOST_SCENARIO_BYTES, size);
    }
    fputs("</details>\n", html->out);
    uavs_arena_free(&arena);
}

enum uavs_status uavs_report_provenance(struct uavs_report_page *page, struct uavs_error *err)
{
    struct uavs_html *html = &page->html;
    uavs_html_section(html, "provenance", "Provenance");
    for (size_t s = 0; s < page->sample->nsources; s++) {
        const struct uavs_source *source = &page->sample->sources[s];
        struct uavs_recipe recipe;
        UAVS_TRY(uavs_recipe_read(&recipe, source->results, err));
        uavs_html_element(html, "h3", "%s", source->label);
        fputs("<dl class=\"facts\">\n", html->out);
        if (strcmp(source->label, source->results->source) != 0) {
            FACT(html, "File", "%s", source->results->source);
        }
        write_study(html, source->results);
        write_inputs(html, &recipe);
        fputs("</dl>\n", html->out);
        if (recipe.nresources > 0) {
            write_scenario(html, recipe.resources);
        }
    }
    uavs_html_end_section(html);
    return UAVS_OK;
}
