/* The plain-text mission format of Mission Planner and MAVProxy: a header, then a row per item. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "scenarios/mavlink.h"
#include "scenarios/mission.h"

enum { INDEX, CURRENT, FRAME, COMMAND, PARAM1, LAT = 8, LON, ALT, AUTOCONTINUE, COLUMNS };
enum { WITH_HOME = 110, WITHOUT_HOME = 120, LONGEST_CELL = 64, MOST_BAD_ROWS = 20 };

static const char *const column_names[COLUMNS] = {
    "index",  "current flag", "frame",    "command",   "param1",   "param2",
    "param3", "param4",       "latitude", "longitude", "altitude", "autocontinue flag",
};

struct row {
    struct uavs_where where;
    char cells[COLUMNS][LONGEST_CELL];
    int count;
};

/* Tabs are the format's own separator. People type spaces, and spreadsheets save semicolons or
 * commas; a comma within a row that has other separators is a decimal mark. */
static void split(struct row *row, const char *line, size_t length)
{
    int commas = 0;
    int others = 0;
    for (size_t i = 0; i < length; i++) {
        commas += line[i] == ',';
        others += line[i] == '\t' || line[i] == ';';
    }
    const char *separators = commas >= COLUMNS - 1 && others == 0 ? " \"," : " \"\t;";
    row->count = 0;
    for (size_t at = strspn(line, separators); at < length; at += strspn(line + at, separators)) {
        size_t end = at;
        while (end < length && !strchr(separators, line[end])) {
            end++;
        }
        if (row->count < COLUMNS) {
            snprintf(row->cells[row->count], LONGEST_CELL, "%.*s", (int)(end - at), line + at);
        }
        row->count++;
        at = end;
    }
}

static enum uavs_status read_cell(const struct row *row, int column, double *number,
                                  struct uavs_error *err)
{
    const char *written = row->cells[column];
    char cell[LONGEST_CELL];
    memcpy(cell, written, sizeof cell);
    char *comma = strchr(cell, ',');
    if (comma) {
        *comma = '.';
    }
    bool whole = column <= COMMAND;
    if (!whole && strcasecmp(cell + (cell[0] == '-'), "nan") == 0) {
        *number = NAN;
        return UAVS_OK;
    }
    const char *end = uavs_number_scan(cell, number);
    if (!end || *end || (whole && (*number < 0 || *number > USHRT_MAX || fmod(*number, 1) != 0))) {
        return uavs_fail(err, UAVS_EINPUT, row->where, "the %s is \"%s\"; write a %s",
                         column_names[column], written,
                         whole ? "whole number from 0 to 65535" : "number");
    }
    return UAVS_OK;
}

static enum uavs_status read_item(const struct row *row, struct uavs_mission_item *item,
                                  struct uavs_error *err)
{
    if (row->count != COLUMNS) {
        return uavs_fail(err, UAVS_EINPUT, row->where,
                         "the row has %d values; give %d: index, current, frame, command, four "
                         "parameters, latitude, longitude, altitude and autocontinue",
                         row->count, COLUMNS);
    }
    double numbers[COLUMNS] = {0};
    for (int column = 0; column < COLUMNS; column++) {
        if (column != CURRENT && column != AUTOCONTINUE) {
            UAVS_TRY(read_cell(row, column, &numbers[column], err));
        }
    }
    *item = (struct uavs_mission_item){
        .line = row->where.line,
        .number = (int)numbers[INDEX],
        .frame = (int)numbers[FRAME],
        .command = (int)numbers[COMMAND],
        .point = {numbers[LAT], numbers[LON], numbers[ALT]},
    };
    memcpy(item->param, &numbers[PARAM1], sizeof item->param);
    return UAVS_OK;
}

/* Gives the version, or 0 if this is not a header that we can read. */
static int version_of(const char *line)
{
    static const char gap[] = " \t\",;";
    static const char *const words[] = {"QGC", "WPL"};
    for (size_t i = 0; i < UAVS_COUNT(words); i++) {
        line += strspn(line, gap);
        if (strncasecmp(line, words[i], strlen(words[i])) != 0) {
            return 0;
        }
        line += strlen(words[i]);
    }
    double version;
    if (!uavs_number_scan(line + strspn(line, gap), &version)) {
        return 0;
    }
    return version == WITH_HOME || version == WITHOUT_HOME ? (int)version : 0;
}

static enum uavs_status take_row(struct uavs_mission *mission, const struct row *row,
                                 bool may_be_home, struct uavs_error *err)
{
    struct uavs_mission_item item;
    UAVS_TRY(read_item(row, &item, err));
    if (!may_be_home || item.number != 0) {
        return uavs_mission_add(mission, item, err);
    }
    mission->home = item.point;
    if (item.command != UAVS_NAV_WAYPOINT && uavs_command_of(item.command)->exact) {
        uavs_warn(err, row->where,
                  "item 0 is the home position, so its %s is not flown; add a row for home",
                  uavs_command_of(item.command)->name);
    }
    return UAVS_OK;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

enum uavs_status uavs_wpl_read(struct uavs_mission *mission, const char *text,
                               struct uavs_error *err)
{
    mission->ardupilot = true;
    struct row row = {.where = {mission->file, 0}};
    enum uavs_status status = UAVS_OK;
    int version = 0;
    size_t rows = 0;
    size_t most_errors = err->errors + MOST_BAD_ROWS;
    for (const char *line = text; *line && err->errors < most_errors; line = next_line(line)) {
        row.where.line++;
        size_t length = strcspn(line, "#\r\n");
        if (strspn(line, " \t\",;") >= length) {
            continue;
        }
        if (version) {
            split(&row, line, length);
            bool may_be_home = rows++ == 0 && version == WITH_HOME;
            status = uavs_first_failure(status, take_row(mission, &row, may_be_home, err));
        } else if (!(version = version_of(line))) {
            break;
        }
    }
    if (!version) {
        return uavs_fail(err, UAVS_EINPUT, row.where,
                         "this is not the header of a list of waypoints; write QGC WPL 110");
    }
    return status;
}
