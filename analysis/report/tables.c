/* The report's tables, which are those of uavs-stats(1). */
#include "analysis/tables.h"

#include "analysis/accuracy.h"
#include "analysis/branches.h"
#include "analysis/delays.h"
#include "analysis/report/sections.h"

typedef enum uavs_status tabulator(struct uavs_sample *sample, struct uavs_table *table,
                                   struct uavs_error *err);

static enum uavs_status tabulate_timing(struct uavs_sample *sample, struct uavs_table *table,
                                        struct uavs_error *err)
{
    return uavs_tabulate_timing(sample, false, table, err);
}

static enum uavs_status tabulate_metrics(struct uavs_sample *sample, struct uavs_table *table,
                                         struct uavs_error *err)
{
    return uavs_tabulate_metrics(sample, (struct uavs_names){0}, table, err);
}

struct topic {
    const char *id; /* the subcommand that prints all of it */
    const char *heading;
    const char *lead;
    tabulator *tabulate;
    enum uavs_need need;
};

static const struct topic optional_topics[] = {
    {"success", "Success", "The share of runs that met each criterion.", uavs_tabulate_success,
     UAVS_NEED_CRITERION},
    {"latency", "Latency", "The delivered messages of each flow, beside those that were not.",
     uavs_tabulate_latency, UAVS_NEED_FLOW},
    {"twin", "Twin",
     "The errors of its predictions, beside those of constant velocity (cv) and of staying put "
     "(hold).",
     uavs_tabulate_twin, UAVS_NEED_TWIN},
    {"branches", "Branches", "The odds of each branch, at each fork or decision.",
     uavs_tabulate_branches, UAVS_NEED_BRANCHES},
    {"timing", "Timing", "The twin's delays, in wall time.", tabulate_timing, UAVS_NEED_TIMING},
};

static const struct topic metrics = {"metrics", "Metrics",
                                     "Each metric's mean, over the n runs that have a value.",
                                     .tabulate = tabulate_metrics};

/* Nobody asked for this table, so that a file lacks it is for the page alone to say. A tabulator
 * says that first. */
static void pass_on(const struct uavs_report_page *page, const struct topic *topic,
                    const struct uavs_error *said, struct uavs_error *err)
{
    struct uavs_error lacking = {0};
    if (topic != &metrics) {
        (void)uavs_sample_need(page->sample, topic->need, &lacking);
    }
    for (size_t i = 0; i < said->count; i++) {
        const struct uavs_remark *message = &said->messages[i];
        if (i >= lacking.count || !message->warning) {
            uavs_error_add(err, message->warning, UAVS_IN_FILE(message->file), "%s", message->text);
        }
    }
    uavs_error_free(&lacking);
}

static enum uavs_status write_topic(struct uavs_report_page *page, const struct topic *topic,
                                    struct uavs_error *err)
{
    struct uavs_html *html = &page->html;
    uavs_html_section(html, topic->id, topic->heading);
    fprintf(html->out, "<p class=\"lead\">%s From <code>uavs-stats %s</code>.</p>\n", topic->lead,
            topic->id);
    uavs_sample_show_forks(page->sample, true);
    struct uavs_error said = {0};
    struct uavs_table table = uavs_html_table(html);
    enum uavs_status status =
        uavs_html_end_table(&table, topic->tabulate(page->sample, &table, &said), &said);
    uavs_html_messages(html, &said);
    pass_on(page, topic, &said, err);
    uavs_error_free(&said);
    uavs_html_end_section(html);
    return status;
}

enum uavs_status uavs_report_tables(struct uavs_report_page *page, struct uavs_error *err)
{
    for (size_t i = 0; i < UAVS_COUNT(optional_topics); i++) {
        if (uavs_sample_has(page->sample, optional_topics[i].need)) {
            UAVS_TRY(write_topic(page, &optional_topics[i], err));
        }
    }
    return write_topic(page, &metrics, err);
}
