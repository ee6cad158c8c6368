#include "analysis/report/html.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/print/escape.h"
#include "base/embedded.h"

enum { MOST_TABLE_ROWS = 500 };

void uavs_html_text(struct uavs_html *html, const char *text)
{
    struct uavs_text escaped = {0};
    uavs_escape_html(&escaped, text);
    fputs(uavs_text_of(&escaped), html->out);
    html->failed |= escaped.failed;
    uavs_text_free(&escaped);
}

void uavs_html_lines(struct uavs_html *html, const char *bytes, size_t size)
{
    struct uavs_text line = {0};
    for (size_t at = 0; at < size; at += line.length + 1) {
        const char *end = memchr(bytes + at, '\n', size - at);
        uavs_text_clear(&line);
        uavs_text_bytes(&line, bytes + at, end ? (size_t)(end - bytes) - at : size - at);
        uavs_html_text(html, uavs_text_of(&line));
        fputc('\n', html->out);
    }
    html->failed |= line.failed;
    uavs_text_free(&line);
}

void uavs_html_element(struct uavs_html *html, const char *tag, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        html->failed = true;
        return;
    }
    fprintf(html->out, "<%s>", tag);
    uavs_html_text(html, text);
    fprintf(html->out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
    free(text);
}

void uavs_html_messages(struct uavs_html *html, const struct uavs_error *messages)
{
    for (size_t i = 0; i < messages->count; i++) {
        const struct uavs_remark *message = &messages->messages[i];
        uavs_html_note(html, "%s%s%s.", message->file ? message->file : "",
                       message->file ? ": " : "", message->text);
    }
}

/* Without a "<", nothing can end the script or begin a comment in it. */
void uavs_html_json(struct uavs_html *html, const char *text)
{
    struct uavs_text json = {0};
    uavs_escape_json(&json, text ? text : "");
    for (const char *at = uavs_text_of(&json); *at; at++) {
        if (*at == '<') {
            fputs("\\u003c", html->out);
        } else {
            fputc(*at, html->out);
        }
    }
    html->failed |= json.failed;
    uavs_text_free(&json);
}

void uavs_html_section(struct uavs_html *html, const char *id, const char *heading)
{
    uavs_text_printf(&html->contents, "<a href=\"#%s\">%s</a>\n", id, heading);
    fprintf(html->out, "<section id=\"%s\">\n<h2>%s</h2>\n", id, heading);
}

void uavs_html_end_section(struct uavs_html *html)
{
    fputs("</section>\n", html->out);
}

const char *uavs_web_file(const char *name)
{
    const struct uavs_embedded *file = uavs_report_files;
    while (file->name && strcmp(file->name, name) != 0) {
        file++;
    }
    assert(file->name); /* Only our own sources name these files. */
    return file->bytes;
}

void uavs_html_include(struct uavs_html *html, const char *name)
{
    fputs(uavs_web_file(name), html->out);
}

/* The length of what introduces an id or a reference to one, if that begins here; else 0. */
static size_t id_lead(const char *at)
{
    static const char *const leads[] = {" id=\"", " id='", "href=\"#", "href='#", "url(#"};
    for (size_t i = 0; i < UAVS_COUNT(leads); i++) {
        if (strncmp(at, leads[i], strlen(leads[i])) == 0) {
            return strlen(leads[i]);
        }
    }
    return 0;
}

void uavs_html_svg(struct uavs_html *html, const char *svg, const char *prefix)
{
    bool in_tag = false;
    for (const char *at = strstr(svg, "<svg"); at && *at;) {
        size_t lead = in_tag ? id_lead(at) : 0;
        if (lead > 0) {
            fprintf(html->out, "%.*s%s", (int)lead, at, prefix);
            at += lead;
        } else {
            in_tag = *at == '<' || (in_tag && *at != '>');
            fputc(*at++, html->out);
        }
    }
}

struct uavs_table uavs_html_table(const struct uavs_html *html)
{
    return (struct uavs_table){
        .out = html->out, .format = UAVS_FORMAT_HTML, .most_rows = MOST_TABLE_ROWS};
}

enum uavs_status uavs_html_end_table(struct uavs_table *table, enum uavs_status filled,
                                     struct uavs_error *err)
{
    if (filled == UAVS_OK) {
        return uavs_table_finish(table, err);
    }
    uavs_table_discard(table);
    return filled;
}
