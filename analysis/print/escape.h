/* Users' text, written so that another program takes it as text and nothing more. Each function
 * appends to `out`. */
#ifndef UAVS_ANALYSIS_PRINT_ESCAPE_H
#define UAVS_ANALYSIS_PRINT_ESCAPE_H

#include "base/text.h"

/* A field of RFC 4180, or one with \t, \n, \r and \\ escaped. In both, an apostrophe goes before
 * what a spreadsheet would take for a formula. */
void uavs_escape_csv(struct uavs_text *out, const char *text);
void uavs_escape_tsv(struct uavs_text *out, const char *text);

/* The rest give valid UTF-8 on one line: a bad byte becomes U+FFFD. */

/* With its quotes. */
void uavs_escape_json(struct uavs_text *out, const char *text);

/* In these, a control character becomes a space. */
void uavs_escape_terminal(struct uavs_text *out, const char *text);
void uavs_escape_markdown(struct uavs_text *out, const char *text);
void uavs_escape_latex(struct uavs_text *out, const char *text);
void uavs_escape_tap(struct uavs_text *out, const char *text);
void uavs_escape_xml(struct uavs_text *out, const char *text);
void uavs_escape_html(struct uavs_text *out, const char *text); /* fit for a quoted attribute too */

/* With its quotes, for a gnuplot terminal that is set to noenhanced. */
void uavs_escape_gnuplot(struct uavs_text *out, const char *text);

/* The columns that the text takes on a terminal. */
size_t uavs_text_width(const char *text);

#endif
