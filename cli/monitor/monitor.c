#include "cli/monitor/monitor.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"

enum { SYSTEMS = 256, PERCENT = 100, NARROW_COLUMNS = 58 };

static const double poll_s = 0.03, redraw_s = 0.2;

struct sheet {
    struct cli_panel_size room;
    struct cli_panel_line lines[CLI_PANEL_MOST_LINES];
    size_t count;
};

struct roster {
    struct uavs_live_row rows[SYSTEMS]; /* the lost first */
    size_t count, lost;
};

UAVS_PRINTF(3)
static void add(struct sheet *sheet, enum cli_panel_style style, const char *format, ...)
{
    if (sheet->count < sheet->room.lines) {
        struct cli_panel_line *line = &sheet->lines[sheet->count++];
        line->style = style;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(line->text, sizeof line->text, format, arguments);
        va_end(arguments);
    }
}

static void call_roll(struct roster *roster, const struct uavs_live_view *view)
{
    roster->count = roster->lost = 0;
    for (int system = 0; system < SYSTEMS; system++) {
        struct uavs_live_row row;
        if (uavs_live_row(view, system, &row)) {
            size_t place = row.lost ? roster->lost++ : roster->count;
            memmove(&roster->rows[place + 1], &roster->rows[place],
                    (roster->count++ - place) * sizeof row);
            roster->rows[place] = row;
        }
    }
}

struct cell {
    char text[16];
};

static struct cell cell(double number, int decimals, const char *unit)
{
    const double widest = 1000;
    struct cell out = {"-"};
    if (isfinite(number)) {
        snprintf(out.text, sizeof out.text, fabs(number) < widest ? "%.*f%s" : "%.*e%s",
                 fabs(number) < widest ? decimals : 0, number, unit);
    }
    return out;
}

/* A narrow window keeps the columns that matter most, closer together. */
static void add_cells(struct sheet *sheet, enum cli_panel_style style, const char *const cells[6])
{
    if (sheet->room.columns < NARROW_COLUMNS) {
        add(sheet, style, "%-7.7s %-6s %7s %7s %7s", cells[0], cells[1], cells[2], cells[3],
            cells[4]);
    } else {
        add(sheet, style, "%-12.12s %-6s %9s %9s %8s %9s", cells[0], cells[1], cells[2], cells[3],
            cells[4], cells[5]);
    }
}

static void add_vehicle(struct sheet *sheet, const struct uavs_live_row *row)
{
    const char *state = row->lost ? "LOST" : row->grounded ? "ground" : "flying";
    add_cells(sheet, row->lost ? CLI_ALARM : CLI_PLAIN,
              (const char *[]){
                  row->name, state, cell(row->age_s, 2, "s").text, cell(row->error_m, 2, "m").text,
                  cell(row->battery * PERCENT, 0, "%").text, cell(row->position_m.z, 1, "m").text});
}

static void add_summary(struct sheet *sheet, const struct cli_monitor *monitor,
                        const struct roster *roster, int64_t now_ns)
{
    char part[64] = "";
    if (monitor->page > 0 && monitor->page < roster->count) {
        snprintf(part, sizeof part, ", rows %zu-%zu%s", monitor->first + 1,
                 monitor->first + monitor->page, cli_panel_has_keys() ? " (arrows scroll)" : "");
    }
    add(sheet, roster->lost ? CLI_ALARM : CLI_PLAIN, "%.1f s, %zu vehicle%s, %zu lost%s",
        uavs_seconds(now_ns), roster->count, uavs_plural(roster->count), roster->lost, part);
}

/* The end of a long line is what shows. */
static void add_prompt(struct sheet *sheet, const struct cli_keys *keys)
{
    const size_t around = sizeof "> _" - 1;
    size_t fits = sheet->room.columns > around ? sheet->room.columns - around : 0;
    add(sheet, CLI_PLAIN, "> %s_%s", keys->line + (keys->length > fits ? keys->length - fits : 0),
        keys->length ? "" : "   NAME=VALUE changes a parameter");
}

static void draw(struct cli_monitor *monitor, const struct uavs_live_view *view)
{
    struct sheet sheet;
    sheet.room = cli_panel_room();
    sheet.count = 0;
    if (sheet.room.lines == 0) {
        return;
    }
    struct roster roster;
    call_roll(&roster, view);
    size_t others = 3 + (size_t)cli_panel_has_keys(); /* summary, heading, decision, prompt */
    size_t fits = sheet.room.lines > others ? sheet.room.lines - others : 0;
    monitor->page = fits < roster.count ? fits : roster.count;
    if (monitor->first > roster.count - monitor->page) {
        monitor->first = roster.count - monitor->page;
    }

    add_summary(&sheet, monitor, &roster, view->state->now_ns);
    if (monitor->page > 0) {
        add_cells(&sheet, CLI_HEADING,
                  (const char *[]){"vehicle", "state", "age", "error", "battery", "height"});
    }
    for (size_t i = 0; i < monitor->page; i++) {
        add_vehicle(&sheet, &roster.rows[monitor->first + i]);
    }
    add(&sheet, CLI_PLAIN, "%s", *monitor->decision ? monitor->decision : "No decision yet");
    if (cli_panel_has_keys()) {
        add_prompt(&sheet, &monitor->keys);
    }
    cli_panel_show(sheet.lines, sheet.count);
}

static void press(struct cli_monitor *monitor, const struct uavs_live_view *view, enum cli_key key)
{
    size_t step = key == CLI_KEY_PAGE_UP || key == CLI_KEY_PAGE_DOWN ? monitor->page : 1;
    if (key == CLI_KEY_ENTER) {
        monitor->enter(monitor->context, view, monitor->keys.line);
        monitor->keys = (struct cli_keys){0};
    } else if (key == CLI_KEY_UP || key == CLI_KEY_PAGE_UP) {
        monitor->first -= step < monitor->first ? step : monitor->first;
    } else if (key == CLI_KEY_DOWN || key == CLI_KEY_PAGE_DOWN) {
        monitor->first += step;
    }
}

static void tick(void *context, const struct uavs_live_view *view)
{
    struct cli_monitor *monitor = context;
    double now_s = uavs_wall_s();
    if (now_s - monitor->polled_s < poll_s) {
        return;
    }
    monitor->polled_s = now_s;
    char typed[sizeof monitor->keys.line];
    size_t count = cli_panel_read(typed, sizeof typed);
    for (size_t i = 0; i < count; i++) {
        press(monitor, view, cli_keys_take(&monitor->keys, typed[i]));
    }
    if (count > 0 || now_s - monitor->drawn_s >= redraw_s) {
        monitor->drawn_s = now_s;
        draw(monitor, view);
    }
}

static void note_decision(void *context, const struct uavs_live_view *view,
                          const struct uavs_live_decision *decision)
{
    struct cli_monitor *monitor = context;
    double fork_s = uavs_seconds(decision->fork_ns);
    if (decision->branch == UAVS_NO_BRANCH) {
        snprintf(monitor->decision, sizeof monitor->decision,
                 "Decision at %.1f s: no branch is good enough", fork_s);
        return;
    }
    snprintf(monitor->decision, sizeof monitor->decision,
             "Decision at %.1f s%s: %.60s, %" PRIu64 " of %" PRIu64 " futures succeed", fork_s,
             decision->late ? ", late and dropped" : "",
             view->model->layout.branches[decision->branch], decision->successes,
             decision->futures);
}

static void end(void *context)
{
    (void)context;
    cli_panel_close();
}

struct uavs_live_hooks cli_monitor_hooks(struct cli_monitor *monitor)
{
    return (struct uavs_live_hooks){monitor, .decision = note_decision, .tick = tick, .end = end};
}
