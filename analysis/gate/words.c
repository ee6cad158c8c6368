#include "analysis/gate/words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/gate/rules.h"
#include "analysis/print/escape.h"
#include "analysis/print/rounding.h"
#include "store/provenance.h"

void uavs_gate_flush(struct uavs_text *text, struct uavs_text *from, uavs_escape *escape)
{
    escape(text, uavs_text_of(from));
    text->failed |= from->failed;
    uavs_text_free(from);
}

static void say_unit(struct uavs_text *text, const char *unit)
{
    uavs_text_printf(text, "%s%s", *unit && *unit != '%' ? " " : "", unit);
}

static void say_estimate(struct uavs_text *text, struct uavs_estimate estimate, const char *unit)
{
    static const struct uavs_heading heading = {.show = UAVS_SHOW_INTERVAL, .mixed = true};
    if (isnan(estimate.value)) {
        uavs_text_add(text, "no value");
        return;
    }
    struct uavs_rounded rounded =
        uavs_round(&(struct uavs_precision){.lopsided = true}, &heading, estimate);
    uavs_text_add(text, rounded.value.text);
    say_unit(text, unit);
    if (*rounded.lo.text || *rounded.hi.text) {
        uavs_text_printf(text, " [%s, %s]", *rounded.lo.text ? rounded.lo.text : "?",
                         *rounded.hi.text ? rounded.hi.text : "?");
    }
}

static void say_number(struct uavs_text *text, double number, const char *unit)
{
    say_estimate(text, (struct uavs_estimate){number, number, number}, unit);
}

void uavs_gate_say_name(struct uavs_text *text, const struct uavs_gate_row *row)
{
    uavs_text_add(text, row->label);
    if (row->relation) {
        uavs_text_printf(text, " %s %s", row->relation, uavs_digits(row->margin).text);
        say_unit(text, row->unit);
    }
}

static void say_needed(struct uavs_text *text, const struct uavs_gate_row *row)
{
    uavs_text_printf(text, "; needs %s %.0f %s%s", row->at_least ? "at least" : "about",
                     row->needed, row->more, row->relation ? "" : " a side");
}

void uavs_gate_say_finding(struct uavs_text *text, const struct uavs_gate_row *row)
{
    uavs_text_printf(text, "%s: ", uavs_gate_verdict_name(row->verdict));
    if (row->relation) {
        say_estimate(text, row->new, row->unit);
    } else {
        uavs_text_add(text, "from ");
        say_number(text, row->base.value, row->gauge.unit);
        uavs_text_add(text, " to ");
        say_number(text, row->new.value, row->gauge.unit);
    }
    if (!row->relation && !isnan(row->change.value)) {
        uavs_text_add(text, ", a change of ");
        say_estimate(text, row->change, row->unit);
        uavs_text_add(text, " against a margin of ");
        say_number(text, row->margin, row->unit);
    }
    if (row->note) {
        uavs_text_printf(text, "; %s", row->note);
    }
    if (!isnan(row->needed)) {
        say_needed(text, row);
    }
}

void uavs_gate_say_verdict(struct uavs_text *text, const struct uavs_gate *gate)
{
    uavs_text_printf(text, "%s: %zu of %zu %s%s, at %g%% confidence%s",
                     uavs_gate_verdict_name(gate->verdict), gate->counts[gate->verdict],
                     gate->nrows, gate->compares ? "comparison" : "limit", uavs_plural(gate->nrows),
                     gate->confidence * UAVS_POINTS, gate->nrows == 1 ? "" : " in all");
    if (gate->method) {
        uavs_text_printf(text, "; %s", gate->method);
    }
    if (gate->verdict == UAVS_GATE_INCONCLUSIVE && isnan(gate->neediest->needed)) {
        uavs_text_printf(text, "; %s", gate->neediest->note);
    } else if (gate->verdict == UAVS_GATE_INCONCLUSIVE) {
        say_needed(text, gate->neediest);
    }
}

bool uavs_gate_say_worst(struct uavs_text *text, const struct uavs_gate_row *row)
{
    if (!row->worst_new.results) {
        return false;
    }
    bool paired = row->worst_base.results;
    uavs_text_printf(text, "The worst %s for %s %s ", paired ? "pair" : "run", row->label,
                     paired ? "went from" : "has");
    if (paired) {
        say_number(text, row->worst_base.value, row->gauge.unit);
        uavs_text_add(text, " to ");
    }
    say_number(text, row->worst_new.value, row->gauge.unit);
    uavs_text_add(text, row->clustered
                            ? " over the runs of one replication. To fly its first again:"
                            : ". To fly it again:");
    return true;
}

void uavs_gate_say_reruns(struct uavs_text *text, const struct uavs_gate_row *row,
                          const char *indent, uavs_escape *escape)
{
    const struct uavs_suspect suspects[] = {row->worst_base, row->worst_new};
    const char *const names[] = {"base", row->relation ? "run" : "new"};
    for (size_t i = 0; i < UAVS_COUNT(suspects); i++) {
        if (!suspects[i].results) {
            continue;
        }
        const char *path = suspects[i].results->source;
        struct uavs_text command = {0};
        uavs_rerun_from_command(&command, strcmp(path, "standard input") != 0 ? path : NULL,
                                suspects[i].run);
        uavs_text_printf(&command, " --trace -o %s-%" PRIu64 "-trace.h5", names[i],
                         suspects[i].run);
        uavs_text_add(text, indent);
        uavs_gate_flush(text, &command, escape);
        uavs_text_add(text, "\n");
    }
}

void uavs_gate_say_summary(struct uavs_text *text, const struct uavs_gate *gate, const char *prefix)
{
    struct uavs_text line = {0};
    uavs_text_add(text, prefix);
    uavs_gate_say_verdict(text, gate);
    uavs_text_add(text, "\n");
    if (uavs_gate_say_worst(&line, gate->worst)) {
        uavs_text_add(text, prefix);
        uavs_gate_flush(text, &line, uavs_escape_terminal);
        uavs_text_add(text, "\n");
        uavs_text_printf(&line, "%s  ", prefix);
        uavs_gate_say_reruns(text, gate->worst, uavs_text_of(&line), uavs_escape_terminal);
        uavs_text_free(&line);
    }
}
