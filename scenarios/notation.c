#include "scenarios/notation.h"

#include <string.h>

#include "telemetry/csv/cells.h"

void uavs_notation_learn(struct uavs_notation *notation, const char *cell)
{
    int mark = strchr(cell, ':') ? 0 : uavs_csv_decimal_mark(cell);
    notation->points |= mark == '.';
    notation->commas |= mark == ',';
}

char uavs_notation_grouping(const struct uavs_notation *notation)
{
    return (char)(notation->points == notation->commas ? 0 : notation->points ? ',' : '.');
}

enum uavs_status uavs_notation_check(struct uavs_notation *notation, const char *cell,
                                     struct uavs_where where, struct uavs_error *err)
{
    if (uavs_notation_grouping(notation)) {
        return UAVS_OK;
    }
    if (strchr(cell, ',') && !uavs_csv_decimal_mark(cell)) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "the comma in \"%.40s\" may mark decimals or thousands; write numbers "
                         "with a decimal point alone",
                         cell);
    }
    if (notation->separator == ';' && uavs_csv_doubtful_mark(cell) == '.' && !notation->warned) {
        notation->warned = true;
        uavs_warn(err, where,
                  "the point in \"%.40s\" is read as a decimal mark; if it stands between "
                  "thousands, leave such marks out",
                  cell);
    }
    return UAVS_OK;
}
