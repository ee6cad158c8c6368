/* The replayer's section: its controls, its scenes and its scripts. */
#include <inttypes.h>

#include "analysis/report/scene.h"
#include "analysis/report/sections.h"

enum { MOST_ACTORS = 400 };

static void write_title(const struct uavs_report_page *page, const struct uavs_picked_run *picked,
                        struct uavs_html *html)
{
    struct uavs_text title = {0};
    if (page->sample->nsources > 1) {
        uavs_text_printf(&title, "%s, ", picked->source->label);
    }
    uavs_text_printf(&title, "run %" PRIu64 " (", picked->run);
    uavs_describe_run(&title, picked->source->results, picked->run);
    uavs_text_printf(&title, ")%s%s", *picked->missed ? "; criteria missed: " : "", picked->missed);
    uavs_html_json(html, uavs_text_of(&title));
    html->failed |= title.failed;
    uavs_text_free(&title);
}

static enum uavs_status write_parts(struct uavs_scene *scene, struct uavs_error *err)
{
    UAVS_TRY(uavs_cast_read(&scene->cast, scene->results, scene->run, MOST_ACTORS, err));
    uavs_scene_omit(scene, scene->cast.nshown, scene->cast.nactors, "vehicles and obstacles",
                    ": first those with alarms, then an even choice from each swarm");
    UAVS_TRY(uavs_scene_motion(scene, err));
    UAVS_TRY(uavs_scene_events(scene, err));
    return uavs_scene_scenery(scene, err);
}

static enum uavs_status write_scene(struct uavs_report_page *page,
                                    const struct uavs_picked_run *picked, struct uavs_error *err)
{
    struct uavs_html *html = &page->html;
    const struct uavs_results *results = picked->source->results;
    struct uavs_scene scene = {
        .html = html,
        .results = results,
        .run = picked->run,
        .history = picked->run - picked->run % uavs_runs_per_history(&results->forks),
        .is_future = uavs_key_is_future(
            &results->forks, uavs_run_key(&results->forks, results->ncells, picked->run)),
        .sharers = page->survey.scenes.count,
    };
    fputs("<script type=\"application/json\" class=\"scene\">\n{\"title\":", html->out);
    write_title(page, picked, html);
    enum uavs_status status = write_parts(&scene, err);
    fputs(",\n\"omissions\":", html->out);
    uavs_html_json(html, uavs_text_of(&scene.omissions));
    fputs("}\n</script>\n", html->out);
    html->failed |= scene.omissions.failed;
    uavs_text_free(&scene.omissions);
    uavs_cast_free(&scene.cast);
    return status;
}

enum uavs_status uavs_report_replayer(struct uavs_report_page *page, struct uavs_error *err)
{
    static const char *const scripts[] = {"scene.js",    "site.js",     "camera.js",
                                          "pen.js",      "backdrop.js", "painter.js",
                                          "gestures.js", "panels.js",   "replayer.js"};
    const struct uavs_run_list *scenes = &page->survey.scenes;
    struct uavs_html *html = &page->html;
    if (scenes->count == 0) {
        return UAVS_OK;
    }
    uavs_html_section(html, "replay", "Replay");
    uavs_html_include(html, "replayer.html");
    if (scenes->count < scenes->matching) {
        uavs_html_note(html, "A page holds %d runs, so the later files have no replay.",
                       UAVS_MOST_SCENES);
    }
    for (size_t i = 0; i < scenes->count; i++) {
        UAVS_TRY(write_scene(page, &scenes->items[i], err));
    }
    for (size_t i = 0; i < UAVS_COUNT(scripts); i++) {
        fprintf(html->out, "<script>\n%s</script>\n", uavs_web_file(scripts[i]));
    }
    uavs_html_end_section(html);
    return UAVS_OK;
}
