/* The table of a gate. */
#include <math.h>

#include "analysis/gate/verdicts.h"
#include "analysis/sample/keys.h"

enum {
    METRIC,
    BASE,
    NEW,
    CHANGE,
    RELATION,
    MARGIN,
    UNIT,
    VERDICT,
    NEEDED,
    NOTE,
    PAIRS,
    WORST,
    COLUMNS
};

/* People are spared the columns that are empty, or that the summary gives. */
static bool is_shown(const struct uavs_gate *gate, int column, bool for_people)
{
    if (column == BASE || column == NEW || column == RELATION) {
        return gate->compares == (column != RELATION);
    }
    if (column == PAIRS || column == WORST) {
        return !for_people && (gate->compares || column == WORST);
    }
    bool shown = !for_people || (column != NEEDED && column != NOTE);
    for (size_t i = 0; !shown && i < gate->nrows; i++) {
        shown = column == NOTE ? gate->rows[i].note != NULL : !isnan(gate->rows[i].needed);
    }
    return shown;
}

static void add_cell(struct uavs_table *table, const struct uavs_gate_row *row, int column)
{
    const char *const texts[COLUMNS] = {
        [METRIC] = row->gauge.name,
        [RELATION] = row->relation,
        [UNIT] = *row->unit ? row->unit : NULL,
        [VERDICT] = uavs_gate_verdict_name(row->verdict),
        [NOTE] = row->note,
    };
    switch (column) {
    case BASE:
    case NEW: {
        struct uavs_estimate side = column == BASE ? row->base : row->new;
        if (uavs_format_is_for_people(table->format)) {
            uavs_table_number(table, side.value);
        } else {
            uavs_table_estimate(table, side);
        }
        break;
    }
    case CHANGE:
        uavs_table_estimate(table, row->change);
        break;
    case MARGIN:
        uavs_table_number(table, row->margin);
        break;
    case NEEDED:
        uavs_table_number(table, row->needed);
        break;
    case PAIRS:
        uavs_table_number(table, row->pairs);
        break;
    case WORST:
        uavs_table_number(table, row->worst_new.results ? (double)row->worst_new.run : NAN);
        break;
    default:
        uavs_table_text(table, texts[column]);
    }
}

void uavs_gate_tabulate(const struct uavs_sample *sample, const struct uavs_gate *gate,
                        struct uavs_table *table)
{
    bool for_people = uavs_format_is_for_people(table->format);
    enum uavs_show side = for_people ? UAVS_SHOW_ROUNDED : UAVS_SHOW_INTERVAL;
    const struct uavs_heading all[COLUMNS] = {
        [METRIC] = {"metric", .key = true},
        [BASE] = {"base", side, .mixed = true},
        [NEW] = {"new", side, .mixed = true},
        [CHANGE] = {gate->compares ? "change" : "value", UAVS_SHOW_INTERVAL, .mixed = true},
        [RELATION] = {.name = "relation"},
        [MARGIN] = {gate->compares ? "margin" : "limit",
                    gate->compares ? UAVS_SHOW_ROUNDED : UAVS_SHOW_EXACT, .mixed = true},
        [UNIT] = {.name = "unit"},
        [VERDICT] = {.name = "verdict"},
        [NEEDED] = {"needed", .show = UAVS_SHOW_EXACT},
        [NOTE] = {.name = "note"},
        [PAIRS] = {"pairs", .show = UAVS_SHOW_EXACT},
        [WORST] = {"worst_run", .show = UAVS_SHOW_EXACT},
    };
    struct uavs_heading headings[COLUMNS];
    int columns[COLUMNS];
    size_t count = 0;
    for (int column = 0; column < COLUMNS; column++) {
        if (is_shown(gate, column, for_people)) {
            headings[count] = all[column];
            columns[count++] = column;
        }
    }
    /* A comparison's row is of both sources, so like a pooled one it names neither. */
    struct uavs_sample keys = *sample;
    keys.pooled |= gate->compares;
    uavs_keyed_columns(table, &keys, headings, count);
    for (size_t i = 0; i < gate->nrows; i++) {
        uavs_keyed_row(table, &keys, &sample->groups[gate->rows[i].group]);
        for (size_t j = 0; j < count; j++) {
            add_cell(table, &gate->rows[i], columns[j]);
        }
    }
}
