/* A page of HTML as it is written. Markup goes straight to `out`, and any other text through here.
 * Running out of memory sets `failed`, so one check at the end is enough. */
#ifndef UAVS_ANALYSIS_REPORT_HTML_H
#define UAVS_ANALYSIS_REPORT_HTML_H

#include "analysis/print/table.h"

struct uavs_html {
    FILE *out;
    struct uavs_text contents; /* a link to each section so far */
    bool failed;
};

/* Fit for an element, or for a quoted attribute. */
void uavs_html_text(struct uavs_html *html, const char *text);

/* The same, keeping the line ends. */
void uavs_html_lines(struct uavs_html *html, const char *bytes, size_t size);

/* Formatted text in an element. `tag` may go on with attributes, as in "p class=\"note\"". */
void uavs_html_element(struct uavs_html *html, const char *tag, const char *format, ...)
    UAVS_PRINTF(3);
#define uavs_html_note(html, ...) uavs_html_element(html, "p class=\"note\"", __VA_ARGS__)
#define uavs_html_alert(html, ...) uavs_html_element(html, "p class=\"alert\"", __VA_ARGS__)

/* A note for each message. */
void uavs_html_messages(struct uavs_html *html, const struct uavs_error *messages);

/* A JSON string that is safe within <script>. NULL gives "". */
void uavs_html_json(struct uavs_html *html, const char *text);

/* Begins a section, and lists it in the contents. `id` and `heading` are markup. */
void uavs_html_section(struct uavs_html *html, const char *id, const char *heading);
void uavs_html_end_section(struct uavs_html *html);

/* Copies a file of web/. */
void uavs_html_include(struct uavs_html *html, const char *name);
const char *uavs_web_file(const char *name);

/* An SVG document as an element. Its ids get `prefix`, as they must be unique in the page. */
void uavs_html_svg(struct uavs_html *html, const char *svg, const char *prefix);

/* An empty table for the page, with a limit on its rows. */
struct uavs_table uavs_html_table(const struct uavs_html *html);

/* Finishes the table if it was `filled`, and else discards it and passes the failure on. */
enum uavs_status uavs_html_end_table(struct uavs_table *table, enum uavs_status filled,
                                     struct uavs_error *err);

#endif
