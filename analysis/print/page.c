#include "analysis/print/page.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "analysis/print/escape.h"
#include "analysis/print/rounding.h"

enum { PAGE_CELLS = 1 << 16, GAP = 2, NARROWEST_RULE = 3 };

/* A cell as it is printed. Numbers line up where the head, their whole part, meets the tail. */
struct shown {
    const char *text;
    size_t head;
    size_t tail;
};

/* Widths only grow from page to page. */
struct column {
    struct uavs_precision survey;
    struct shown name;
    size_t head;
    size_t tail;
    size_t width;
    bool in_panel;
};

struct uavs_page {
    struct column *columns;
    struct uavs_table_cell *cells;
    struct shown *shown;
    size_t ncells;
    size_t capacity;
    struct uavs_arena texts;
    struct uavs_text scratch;
    bool begun;
};

static const struct style {
    void (*escape)(struct uavs_text *out, const char *text);
    const char *row_start, *between, *row_end;
    const char *nothing, *plus_minus, *maths;
} styles[] = {
    [UAVS_FORMAT_TABLE] = {uavs_escape_terminal, "", "  ", "", "-", " ±", ""},
    [UAVS_FORMAT_MD] = {uavs_escape_markdown, "| ", " | ", " |", "", " ± ", ""},
    [UAVS_FORMAT_LATEX] = {uavs_escape_latex, "", " & ", " \\\\", "--", " \\pm ", "$"},
    [UAVS_FORMAT_HTML] = {uavs_escape_html, "<tr>", "", "</tr>", "–", " ± ", ""},
};

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static bool open_page(struct uavs_table *table)
{
    struct uavs_page *page = uavs_arena_alloc(&table->arena, 1, sizeof *page);
    if (!page) {
        return false;
    }
    table->page = page;
    page->capacity = (PAGE_CELLS / table->ncolumns + 1) * table->ncolumns;
    page->columns = uavs_arena_alloc(&table->arena, table->ncolumns, sizeof *page->columns);
    page->cells = calloc(page->capacity, sizeof *page->cells);
    page->shown = calloc(page->capacity, sizeof *page->shown);
    return page->columns && page->cells && page->shown;
}

static void write_number(struct uavs_text *out, const struct style *style,
                         const struct uavs_rounded *number)
{
    uavs_text_printf(out, "%s%s", style->maths, number->value.text);
    if (*number->half.text) {
        uavs_text_printf(out, "%s%s", style->plus_minus, number->half.text);
    } else if (*number->lo.text || *number->hi.text) {
        uavs_text_printf(out, "%s %s[%s, %s]", style->maths, style->maths,
                         *number->lo.text ? number->lo.text : "?",
                         *number->hi.text ? number->hi.text : "?");
    }
    uavs_text_add(out, style->maths);
}

static struct shown show(struct uavs_table *table, size_t column, struct uavs_table_cell cell)
{
    struct uavs_page *page = table->page;
    const struct style *style = &styles[table->format];
    struct uavs_text *text = &page->scratch;
    size_t head = SIZE_MAX;
    uavs_text_clear(text);
    if (cell.text && *cell.text) {
        style->escape(text, cell.text);
    } else if (isnan(cell.number.value)) {
        uavs_text_add(text, style->nothing);
    } else {
        struct uavs_rounded number =
            uavs_round(&page->columns[column].survey, &table->headings[column], cell.number);
        write_number(text, style, &number);
        head = strlen(style->maths) + strcspn(number.value.text, ".e");
    }
    size_t width = uavs_text_width(uavs_text_of(text));
    head = head < width ? head : width;
    const char *copy = text->failed ? NULL : uavs_arena_text(&page->texts, uavs_text_of(text));
    return (struct shown){copy, head, width - head};
}

static bool lay_out(struct uavs_table *table)
{
    struct uavs_page *page = table->page;
    for (size_t i = 0; i < page->ncells; i++) {
        struct column *column = &page->columns[i % table->ncolumns];
        page->shown[i] = show(table, i % table->ncolumns, page->cells[i]);
        if (!page->shown[i].text) {
            return false;
        }
        column->head = larger(column->head, page->shown[i].head);
        column->tail = larger(column->tail, page->shown[i].tail);
    }
    for (size_t i = 0; i < table->ncolumns; i++) {
        struct column *column = &page->columns[i];
        struct uavs_table_cell name = {table->headings[i].name, {NAN, NAN, NAN}};
        column->name = show(table, i, name);
        if (!column->name.text) {
            return false;
        }
        column->width = larger(column->name.head, column->head + column->tail);
        if (table->format == UAVS_FORMAT_MD) {
            column->width = larger(column->width, NARROWEST_RULE);
        }
        column->in_panel = true;
    }
    return true;
}

static bool is_text(const struct uavs_table *table, size_t column)
{
    return table->headings[column].show == UAVS_SHOW_TEXT;
}

/* A style sheet is to keep the spaces after a number, which line up a column's decimal points. */
static void add_html_cell(struct uavs_table *table, size_t column, const struct shown *row)
{
    const struct column *layout = &table->page->columns[column];
    const char *tag = row ? "td" : "th";
    bool is_number = !is_text(table, column);
    size_t spaces = row && is_number ? layout->tail - row[column].tail : 0;
    uavs_text_printf(&table->line, "<%s%s>%s%*s</%s>", tag, is_number ? " class=\"number\"" : "",
                     row ? row[column].text : layout->name.text, (int)spaces, "", tag);
}

/* Prints the header if `row` is NULL. */
static void print_row(struct uavs_table *table, const struct shown *row)
{
    const struct style *style = &styles[table->format];
    struct uavs_text *line = &table->line;
    const char *before = "";
    uavs_text_clear(line);
    uavs_text_add(line, style->row_start);
    for (size_t i = 0; i < table->ncolumns; i++) {
        const struct column *column = &table->page->columns[i];
        if (!column->in_panel) {
            continue;
        }
        if (table->format == UAVS_FORMAT_HTML) {
            add_html_cell(table, i, row);
            continue;
        }
        struct shown cell = row ? row[i] : column->name;
        size_t spare = column->width - cell.head - cell.tail;
        size_t right = is_text(table, i) ? spare : row ? column->tail - cell.tail : 0;
        uavs_text_printf(line, "%s%*s%s%*s", before, (int)(spare - right), "", cell.text,
                         (int)right, "");
        before = style->between;
    }
    uavs_text_add(line, style->row_end);
    while (line->length > 0 && line->bytes[line->length - 1] == ' ') {
        line->length--;
    }
    fprintf(table->out, "%.*s\n", (int)line->length, uavs_text_of(line));
}

static void print_header(struct uavs_table *table)
{
    if (table->format == UAVS_FORMAT_LATEX) {
        fputs("\\begin{tabular}{", table->out);
        for (size_t i = 0; i < table->ncolumns; i++) {
            fputc(is_text(table, i) ? 'l' : 'r', table->out);
        }
        fputs("}\n\\toprule\n", table->out);
    } else if (table->format == UAVS_FORMAT_HTML) {
        fputs("<div class=\"table\"><table>\n<thead>\n", table->out);
    }
    print_row(table, NULL);
    if (table->format == UAVS_FORMAT_LATEX) {
        fputs("\\midrule\n", table->out);
    } else if (table->format == UAVS_FORMAT_HTML) {
        fputs("</thead>\n<tbody>\n", table->out);
    } else if (table->format == UAVS_FORMAT_MD) {
        for (size_t i = 0; i < table->ncolumns; i++) {
            fputs("| ", table->out);
            for (size_t dash = 1; dash < table->page->columns[i].width; dash++) {
                fputc('-', table->out);
            }
            fputs(is_text(table, i) ? "- " : ": ", table->out);
        }
        fputs("|\n", table->out);
    }
}

static void print_rows(struct uavs_table *table)
{
    struct uavs_page *page = table->page;
    if (!page->begun) {
        print_header(table);
    }
    for (size_t i = 0; i < page->ncells; i += table->ncolumns) {
        print_row(table, &page->shown[i]);
    }
}

static size_t terminal_width(const struct uavs_table *table)
{
    struct winsize size = {0};
    if (table->width == 0 && ioctl(fileno(table->out), TIOCGWINSZ, &size) == 0) {
        return size.ws_col;
    }
    return table->width;
}

/* Picks the keys, and from `first` on the columns that fit beside them. Gives the next to show. */
static size_t choose_panel(struct uavs_table *table, size_t first, size_t width)
{
    struct column *columns = table->page->columns;
    size_t used = 0;
    for (size_t i = 0; i < table->ncolumns; i++) {
        columns[i].in_panel = table->headings[i].key;
        used += columns[i].in_panel ? columns[i].width + GAP : 0;
    }
    bool any = false;
    for (; first < table->ncolumns; first++) {
        if (columns[first].in_panel) {
            continue;
        }
        if (any && used + columns[first].width > width) {
            break;
        }
        used += columns[first].width + GAP;
        columns[first].in_panel = any = true;
    }
    return first;
}

/* Too wide a table is printed as panels, one below the other, so that no line wraps. */
static void print_panels(struct uavs_table *table, size_t width)
{
    for (size_t next = 0; next < table->ncolumns;) {
        fputs(next > 0 ? "\n" : "", table->out);
        next = choose_panel(table, next, width);
        print_rows(table);
    }
}

static bool exceeds_limit(const struct uavs_table *table, size_t nrows)
{
    return table->format == UAVS_FORMAT_HTML && table->most_rows > 0 && nrows > table->most_rows;
}

bool uavs_page_add(struct uavs_table *table, struct uavs_table_cell cell)
{
    if (exceeds_limit(table, table->nrows + 1)) {
        return true;
    }
    if (!table->page && !open_page(table)) {
        return false;
    }
    struct uavs_page *page = table->page;
    if (page->ncells == page->capacity) {
        if (!lay_out(table)) {
            return false;
        }
        print_rows(table);
        uavs_arena_free(&page->texts);
        page->ncells = 0;
        page->begun = true;
    }
    if (cell.text) {
        cell.text = uavs_arena_text(&page->texts, cell.text);
        if (!cell.text) {
            return false;
        }
    }
    uavs_precision_add(&page->columns[table->column].survey, &table->headings[table->column],
                       cell.number);
    page->cells[page->ncells++] = cell;
    return true;
}

bool uavs_page_finish(struct uavs_table *table)
{
    if ((!table->page && !open_page(table)) || !lay_out(table)) {
        return false;
    }
    size_t width = terminal_width(table);
    if (table->format == UAVS_FORMAT_TABLE && !table->page->begun && width > 0) {
        print_panels(table, width);
    } else {
        print_rows(table);
    }
    if (table->format == UAVS_FORMAT_LATEX) {
        fputs("\\bottomrule\n\\end{tabular}\n", table->out);
    } else if (table->format == UAVS_FORMAT_HTML) {
        fputs("</tbody>\n</table></div>\n", table->out);
    }
    if (exceeds_limit(table, table->nrows)) {
        fprintf(table->out, "<p class=\"note\">These are the first %zu of %zu rows.</p>\n",
                table->most_rows, table->nrows);
    }
    return true;
}

void uavs_page_free(struct uavs_page *page)
{
    if (page) {
        free(page->cells);
        free(page->shown);
        uavs_arena_free(&page->texts);
        uavs_text_free(&page->scratch);
    }
}
