/* The report's figures, which are those of uavs-stats-plot(1). */

#include "analysis/figures/gnuplot.h"
#include "analysis/figures/plot.h"
#include "analysis/listing.h"
#include "analysis/report/sections.h"

enum { MOST_FIGURE_BYTES = 1 << 20 };

enum scope { ANY_STUDY, SWEPT_STUDY };

static const struct illustration {
    const char *kind;
    const char *caption;
    enum uavs_need need;
    enum scope scope;
} illustrations[] = {
    {"success", "The success rate, with its interval.", UAVS_NEED_CRITERION, SWEPT_STUDY},
    {"cdf", "The distribution of the delivered messages' latency.", UAVS_NEED_FLOW, ANY_STUDY},
    {"tail", "The share of deliveries that were slower than each latency.", UAVS_NEED_FLOW,
     ANY_STUDY},
    {"twin", "The twin's error against how far ahead it looks.", UAVS_NEED_TWIN, ANY_STUDY},
    {"timing", "The twin's delays.", UAVS_NEED_TIMING, ANY_STUDY},
    {"branches", "The odds of each branch.", UAVS_NEED_BRANCHES, ANY_STUDY},
    {"tracks", "The first traced run from above, and its heights.", UAVS_NEED_TRACE, ANY_STUDY},
};

static bool suits(const struct uavs_report_page *page, const struct illustration *illustration)
{
    const struct uavs_sample *sample = page->sample;
    return uavs_sample_has(sample, illustration->need) &&
           (illustration->scope == ANY_STUDY || sample->nhistories > 1);
}

static void write_figure(struct uavs_html *html, const struct illustration *illustration,
                         const struct uavs_text *svg, const struct uavs_error *said)
{
    fputs("<figure>\n", html->out);
    if (svg->length > 0 && svg->length <= MOST_FIGURE_BYTES) {
        fprintf(html->out, "<div class=\"paper\" role=\"img\" aria-label=\"%s\">\n",
                illustration->caption);
        uavs_html_svg(html, uavs_text_of(svg), illustration->kind);
        fputs("</div>\n", html->out);
    }
    fprintf(html->out, "<figcaption>%s From <code>uavs-stats plot %s</code>.\n",
            illustration->caption, illustration->kind);
    if (svg->length == 0 || svg->length > MOST_FIGURE_BYTES) {
        uavs_html_note(html, "It is left out%s",
                       svg->length ? ", as too large for the page." : ":");
    }
    uavs_html_messages(html, said);
    fputs("</figcaption>\n</figure>\n", html->out);
}

static const char *last_words(const struct uavs_error *said)
{
    return said->count > 0 ? said->messages[said->count - 1].text : "out of memory";
}

/* A figure with nothing to show says why on the page. Trouble with gnuplot is a warning too. Gives
 * false if gnuplot cannot be started. */
static bool draw(struct uavs_report_page *page, const struct illustration *illustration,
                 struct uavs_error *err)
{
    const struct uavs_plot plot = {illustration->kind, .output = "-", .run = UAVS_EVERY_RUN};
    struct uavs_error said = {0};
    struct uavs_text svg = {0};
    struct uavs_figure figure;
    uavs_sample_show_forks(page->sample, true);
    enum uavs_status composed = uavs_plot_compose(&plot, page->sample, &figure, &said);
    enum uavs_status drawn = composed == UAVS_OK ? uavs_figure_svg(&figure, &svg, &said) : UAVS_OK;
    page->html.failed |= composed == UAVS_ENOMEM || drawn == UAVS_ENOMEM;
    if (drawn != UAVS_OK) {
        uavs_text_clear(&svg);
        uavs_warn(err, UAVS_NOWHERE, "the page lacks figures: %s", last_words(&said));
    }
    if (drawn == UAVS_EIO) {
        uavs_html_alert(&page->html, "The page lacks figures: %s.", last_words(&said));
    } else {
        write_figure(&page->html, illustration, &svg, &said);
    }
    uavs_figure_free(&figure);
    uavs_text_free(&svg);
    uavs_error_free(&said);
    return drawn != UAVS_EIO;
}

enum uavs_status uavs_report_figures(struct uavs_report_page *page, struct uavs_error *err)
{
    bool begun = false;
    bool can_draw = true;
    for (size_t i = 0; can_draw && i < UAVS_COUNT(illustrations); i++) {
        if (!suits(page, &illustrations[i])) {
            continue;
        }
        if (!begun) {
            uavs_html_section(&page->html, "figures", "Figures");
            fputs("<div class=\"figures\">\n", page->html.out);
            begun = true;
        }
        can_draw = draw(page, &illustrations[i], err);
    }
    if (begun) {
        fputs("</div>\n", page->html.out);
        uavs_html_end_section(&page->html);
    }
    return UAVS_OK;
}
