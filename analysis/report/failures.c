/* The runs that did not finish or that missed a criterion, and the commands that repeat them. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/report/sections.h"
#include "analysis/sample/cursor.h"
#include "store/provenance.h"

void uavs_describe_run(struct uavs_text *text, const struct uavs_results *results, uint64_t run)
{
    struct uavs_run_key key = uavs_run_key(&results->forks, results->ncells, run);
    uavs_text_printf(text, "replication %" PRIu64, key.replication);
    for (size_t i = 0; i < results->nswept; i++) {
        uavs_text_printf(text, ", %s=%s", results->swept[i].name,
                         results->swept[i].texts[key.cell]);
    }
    if (key.forked) {
        uavs_text_printf(text, ", %s at %.10g s", uavs_branch_name(&results->forks, key.branch),
                         uavs_seconds(results->forks.times_ns[key.fork]));
    }
    if (uavs_key_is_future(&results->forks, key)) {
        uavs_text_printf(text, ", future %" PRIu32, key.future);
    }
}

static void begin_list(struct uavs_html *html, const char *heading, const char *cause)
{
    fprintf(html->out,
            "<h3>%s</h3>\n<div class=\"table\"><table>\n<thead><tr><th class=\"number\">run</th>"
            "<th>which</th><th>%s</th><th>command</th></tr></thead>\n<tbody>\n",
            heading, cause);
}

static void end_list(struct uavs_html *html, uint64_t listed, uint64_t all)
{
    fputs("</tbody>\n</table></div>\n", html->out);
    if (listed < all) {
        uavs_html_note(html, "These are the first %" PRIu64 " of %" PRIu64 ".", listed, all);
    }
}

static void write_row(struct uavs_report_page *page, const struct uavs_source *source, uint64_t run,
                      const char *cause)
{
    struct uavs_html *html = &page->html;
    struct uavs_text which = {0};
    struct uavs_text command = {0};
    if (page->sample->nsources > 1) {
        uavs_text_printf(&which, "%s: ", source->label);
    }
    uavs_describe_run(&which, source->results, run);
    const char *path = source->results->source;
    uavs_rerun_from_command(&command, strcmp(path, "standard input") != 0 ? path : NULL, run);
    fprintf(html->out, "<tr><td class=\"number\">%" PRIu64 "</td>", run);
    uavs_html_element(html, "td", "%s", uavs_text_of(&which));
    uavs_html_element(html, "td class=\"prose\"", "%s", cause ? cause : "");
    fputs("<td>", html->out);
    uavs_html_element(html, "code class=\"command\"", "%s", uavs_text_of(&command));
    fputs("</td></tr>\n", html->out);
    html->failed |= which.failed || command.failed;
    uavs_text_free(&which);
    uavs_text_free(&command);
}

static enum uavs_status write_unfinished(struct uavs_report_page *page, struct uavs_error *err)
{
    uint64_t listed = 0;
    begin_list(&page->html, "Did not finish", "message");
    for (size_t s = 0; s < page->sample->nsources; s++) {
        const struct uavs_source *source = &page->sample->sources[s];
        const struct uavs_stored_table *failures = &source->results->failures;
        struct uavs_cursor cursor = {.table = failures, .end = failures->nrows};
        size_t run = uavs_cursor_column(&cursor, "run");
        size_t message = uavs_cursor_column(&cursor, "message");
        for (; listed < UAVS_MOST_LISTED && uavs_cursor_next(&cursor, err); listed++) {
            write_row(page, source, (uint64_t)fmax(0, uavs_cursor_number(&cursor, run)),
                      uavs_cursor_text(&cursor, message));
        }
        UAVS_TRY(uavs_cursor_close(&cursor));
    }
    end_list(&page->html, listed, page->survey.missing);
    return UAVS_OK;
}

static void write_missed(struct uavs_report_page *page, const char *heading,
                         const struct uavs_run_list *list)
{
    if (list->count == 0) {
        return;
    }
    begin_list(&page->html, heading, "missed");
    for (size_t i = 0; i < list->count; i++) {
        write_row(page, list->items[i].source, list->items[i].run, list->items[i].missed);
    }
    end_list(&page->html, list->count, list->matching);
}

enum uavs_status uavs_report_failures(struct uavs_report_page *page, struct uavs_error *err)
{
    const struct uavs_survey *survey = &page->survey;
    if (survey->missing + survey->missed_histories.count + survey->missed_futures.count == 0) {
        return UAVS_OK;
    }
    uavs_html_section(&page->html, "failures", "Failed runs");
    fputs("<p class=\"lead\">Each command flies its run again. To watch the run, add "
          "<code>--trace -o run.h5</code> and make a report of that file.</p>\n",
          page->html.out);
    UAVS_TRY(survey->missing > 0 ? write_unfinished(page, err) : UAVS_OK);
    write_missed(page, "Missed a criterion", &survey->missed_histories);
    write_missed(page, "Futures that missed a criterion", &survey->missed_futures);
    if (survey->missed_futures.count > 0) {
        uavs_html_note(&page->html, "To watch a future and not its history, give the report --run "
                                    "with the future's number in the new file, which uavs-run "
                                    "prints.");
    }
    uavs_html_end_section(&page->html);
    return UAVS_OK;
}
