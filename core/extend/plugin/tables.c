/* Checks a plug-in's tables, and translates them to the engine's. */
#include <stdarg.h>
#include <stdio.h>

#include "base/units.h"
#include "extend/plugin/guest.h"
#include "model/value.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define NAME_CHARACTERS LETTERS "0123456789-_"

enum { LONGEST_NAME = 48, MOST_ROWS = 1024, WORD = sizeof(double) };

struct adoption {
    struct uavs_guest_kind *guest;
    const char *file;
    struct uavs_arena *arena;
    struct uavs_error *err;
    char subject[4 * LONGEST_NAME]; /* of a message: the row that is being read */
    struct uavs_field *fields;
    size_t nberths;
    const char *owners[UAVS_LARGEST_INSTANCE / WORD]; /* the field at each word of an instance */
};

UAVS_PRINTF(2) static void complain(const struct adoption *adoption, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    uavs_error_add(adoption->err, false, UAVS_IN_FILE(adoption->file), "%s %s", adoption->subject,
                   text);
}

#define refuse(adoption, ...) (complain(adoption, __VA_ARGS__), UAVS_EINPUT)

/* An earlier header's rows are shorter, and what they lack is zero. */
static void read_row(void *row, size_t size, const void *table, size_t their_size, size_t index)
{
    memset(row, 0, size);
    memcpy(row, (const char *)table + index * their_size, their_size < size ? their_size : size);
}

bool uavs_guest_is_name(const char *text)
{
    return text && strspn(text, LETTERS) > 0 && strlen(text) <= LONGEST_NAME &&
           text[strspn(text, NAME_CHARACTERS)] == '\0';
}

static bool is_line(const char *text)
{
    for (const char *c = text; c && *c; c++) {
        if ((unsigned char)*c < ' ') {
            return false;
        }
    }
    return text && *text;
}

/* Makes the row the subject of messages, and checks what every row has. */
static enum uavs_status begin_row(struct adoption *adoption, const char *what, size_t index,
                                  const char *name, const char *help)
{
    const char *kind = adoption->guest->kind.name;
    const char *of = kind ? " of kind " : "";
    if (!uavs_guest_is_name(name)) {
        snprintf(adoption->subject, sizeof adoption->subject, "%s %zu%s%s", what, index, of,
                 kind ? kind : "");
        return refuse(adoption, "has the name \"%.60s\"; " UAVS_GUEST_NAME_RULE,
                      is_line(name) ? name : "");
    }
    snprintf(adoption->subject, sizeof adoption->subject, "%s \"%s\"%s%s", what, name, of,
             kind ? kind : "");
    return is_line(help) ? UAVS_OK : refuse(adoption, "needs its help; give one line of text");
}

static enum uavs_status claim_member(struct adoption *adoption, const struct uavs_plug_field *row)
{
    size_t size = adoption->guest->table.size;
    bool fits_type = row->type == UAVS_PLUG_NUMBERS ||
                     (row->type == UAVS_PLUG_TEXT && row->size == sizeof(const char *)) ||
                     (row->type == UAVS_PLUG_STREAM && row->size == sizeof(struct uavs_rng));
    if (!fits_type || row->size == 0 || row->size % WORD != 0 || row->offset % WORD != 0 ||
        row->size > size || row->offset > size - row->size) {
        return refuse(adoption, "is no member of the kind's struct; give it UAVS_PLUG_MEMBER, with "
                                "the struct that UAVS_PLUG_FIELDS has");
    }
    for (size_t at = row->offset / WORD; at < (row->offset + row->size) / WORD; at++) {
        if (adoption->owners[at]) {
            return refuse(adoption, "is the same member as \"%s\"; give each field its own",
                          adoption->owners[at]);
        }
        adoption->owners[at] = row->name;
    }
    return UAVS_OK;
}

static bool is_attribute(const struct uavs_plug_field *row)
{
    return row->role == UAVS_PLUG_SETTING || row->role == UAVS_PLUG_PARAMETER;
}

static const char *role_flaw(const struct uavs_plug_field *row, const struct uavs_plug_kind *kind)
{
    if (row->role < UAVS_PLUG_SETTING || row->role > UAVS_PLUG_STATE) {
        return "has no role; give it one, such as UAVS_PLUG_STATE";
    }
    if (is_attribute(row) && uavs_words_find("id kind period after", row->name) >= 0) {
        return "has the name of one of <module>'s own attributes; choose another";
    }
    if (row->type == UAVS_PLUG_TEXT && row->role != UAVS_PLUG_SETTING) {
        return "is text, which cannot change; make it a UAVS_PLUG_SETTING";
    }
    if (row->type == UAVS_PLUG_STREAM && (row->role != UAVS_PLUG_STATE || row->fallback)) {
        return "is a stream; make it UAVS_PLUG_STATE, without a fallback";
    }
    if (row->required && (row->fallback || !(is_attribute(row) || row->role == UAVS_PLUG_INPUT))) {
        return "cannot be required; that is for an attribute or an input without a fallback";
    }
    if (row->inherited && !is_attribute(row)) {
        return "cannot be inherited; that is for an attribute";
    }
    if (row->watched && (row->role != UAVS_PLUG_INPUT || !kind->event)) {
        return "cannot be watched; that is for an input of a kind with an event function";
    }
    return NULL;
}

static const char *form_flaw(const struct uavs_plug_field *row)
{
    bool is_word = row->flag || row->choices;
    bool is_bounded = row->min != 0 || row->max != 0;
    bool is_quantity = row->unit || row->whole || is_bounded;
    if (row->type != UAVS_PLUG_NUMBERS) {
        return is_word || is_quantity ? "is no number; leave out its unit, limits and form" : NULL;
    }
    if (is_word && (is_quantity || (row->flag && row->choices) || row->size != WORD)) {
        return "is a flag or a choice; make it one double, without a unit, limits or another form";
    }
    if (row->choices && (!row->choices[strspn(row->choices, " ")] ||
                         row->choices[strspn(row->choices, NAME_CHARACTERS " ")])) {
        return "has bad choices; write words of letters, digits, hyphens and underscores";
    }
    if (row->size / WORD > UAVS_WIDEST && (row->role != UAVS_PLUG_STATE || row->fallback)) {
        return "has more than 8 numbers, which only state without a fallback can; split it";
    }
    if (!(row->min <= row->max)) {
        return "has its min above its max; give both, or neither";
    }
    if (is_attribute(row) && !row->required && !row->fallback && (row->min > 0 || row->max < 0)) {
        return "would be 0 by default, outside its limits; give a fallback, or make it required";
    }
    return NULL;
}

static enum uavs_status check_unit(const struct adoption *adoption, const char *name)
{
    struct uavs_unit unit;
    const char *end = name ? uavs_unit_scan(name, &unit) : "";
    return end && !*end ? UAVS_OK
                        : refuse(adoption,
                                 "has the unknown unit \"%.40s\"; write one such as m/s^2, or NULL "
                                 "for a pure number",
                                 is_line(name) ? name : "");
}

static struct uavs_field translate(const struct uavs_plug_field *row)
{
    static const enum uavs_role roles[] = {
        [UAVS_PLUG_SETTING] = UAVS_SETTING, [UAVS_PLUG_PARAMETER] = UAVS_PARAMETER,
        [UAVS_PLUG_INPUT] = UAVS_INPUT,     [UAVS_PLUG_OUTPUT] = UAVS_OUTPUT,
        [UAVS_PLUG_STATE] = UAVS_STATE,
    };
    return (struct uavs_field){
        .name = row->name,
        .help = row->help,
        .role = roles[row->role],
        .type = row->type == UAVS_PLUG_TEXT     ? UAVS_TEXT
                : row->type == UAVS_PLUG_STREAM ? UAVS_STREAM
                : row->choices                  ? UAVS_CHOICE
                : row->flag                     ? UAVS_FLAG
                : row->whole                    ? UAVS_WHOLE
                                                : UAVS_REAL,
        .unit = row->unit,
        .width = row->size / WORD,
        .fallback = row->fallback,
        .min = row->min,
        .max = row->max,
        .choices = row->choices,
        .required = row->required,
        .own = !row->inherited,
        .watched = row->watched,
    };
}

static enum uavs_status add_field(struct adoption *adoption, struct uavs_field field, size_t offset)
{
    struct uavs_guest_kind *guest = adoption->guest;
    if (field.name && uavs_field_find(adoption->fields, guest->kind.nfields, field.name) >= 0) {
        return refuse(adoption, "has the name of another field; choose one of its own");
    }
    struct uavs_plug_slot berth = {offset, field.width, field.type == UAVS_FLAG ? 2 : 0,
                                   field.role == UAVS_OUTPUT || field.role == UAVS_STATE};
    berth.choices += uavs_words_count(field.choices);
    if (!field.name || !UAVS_APPEND(adoption->arena, guest->berths, adoption->nberths) ||
        !UAVS_APPEND(adoption->arena, adoption->fields, guest->kind.nfields)) {
        return uavs_no_memory(adoption->err);
    }
    guest->berths[adoption->nberths - 1] = berth;
    adoption->fields[guest->kind.nfields - 1] = field;
    guest->kind.fields = adoption->fields;
    return UAVS_OK;
}

/* A long array becomes several fields, each named for the index of its first number. */
static enum uavs_status add_pieces(struct adoption *adoption, struct uavs_field whole,
                                   size_t offset)
{
    for (size_t first = 0; first < whole.width; first += UAVS_WIDEST) {
        struct uavs_field piece = whole;
        piece.name = uavs_arena_printf(adoption->arena, "%s-%zu", whole.name, first);
        piece.width = whole.width - first < UAVS_WIDEST ? whole.width - first : UAVS_WIDEST;
        UAVS_TRY(add_field(adoption, piece, offset + first * WORD));
    }
    return UAVS_OK;
}

static enum uavs_status adopt_field(struct adoption *adoption, const struct uavs_plug_field *row,
                                    size_t index)
{
    UAVS_TRY(begin_row(adoption, "field", index, row->name, row->help));
    UAVS_TRY(claim_member(adoption, row));
    const char *flaw = role_flaw(row, &adoption->guest->table);
    if (flaw || (flaw = form_flaw(row))) {
        return refuse(adoption, "%s", flaw);
    }
    UAVS_TRY(check_unit(adoption, row->unit));
    struct uavs_field field = translate(row);
    struct uavs_complaint complaint;
    if (!uavs_value_check_default(&field, &complaint)) {
        return refuse(adoption, "has the fallback \"%.60s\", which %s", row->fallback,
                      complaint.text);
    }
    return (field.width > UAVS_WIDEST ? add_pieces : add_field)(adoption, field, row->offset);
}

/* What no field names would be missing from snapshots and forks. */
static enum uavs_status check_covered(const struct adoption *adoption)
{
    for (size_t at = 0; at * WORD < adoption->guest->table.size; at++) {
        if (!adoption->owners[at]) {
            return refuse(adoption,
                          "has a member %s%s that is in no field, and would not be kept; add it to "
                          "the table",
                          at ? "after " : "at its start", at ? adoption->owners[at - 1] : "");
        }
    }
    return UAVS_OK;
}

static enum uavs_status adopt_fields(struct adoption *adoption, size_t row_size)
{
    const struct uavs_plug_kind *table = &adoption->guest->table;
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < table->nfields; i++) {
        struct uavs_plug_field row;
        read_row(&row, sizeof row, table->fields, row_size, i);
        status = uavs_first_failure(status, adopt_field(adoption, &row, i));
    }
    UAVS_TRY(status);
    snprintf(adoption->subject, sizeof adoption->subject, "the struct of kind %s", table->name);
    return check_covered(adoption);
}

static enum uavs_status adopt_metric(struct adoption *adoption, const struct uavs_plug_metric *row,
                                     struct uavs_metric *metrics, size_t index)
{
    static const enum uavs_worse ways[] = {[UAVS_PLUG_EITHER_WAY] = UAVS_EITHER_WAY,
                                           [UAVS_PLUG_IF_MORE] = UAVS_IF_MORE,
                                           [UAVS_PLUG_IF_LESS] = UAVS_IF_LESS};
    UAVS_TRY(begin_row(adoption, "metric", index, row->name, row->help));
    for (size_t i = 0; i < index; i++) {
        if (metrics[i].name && strcmp(metrics[i].name, row->name) == 0) {
            return refuse(adoption, "has the name of another metric; choose one of its own");
        }
    }
    struct uavs_guest_kind *guest = adoption->guest;
    int f = row->field ? uavs_field_find(guest->kind.fields, guest->kind.nfields, row->field) : -1;
    if (f < 0 || !guest->berths[f].is_written || guest->berths[f].width != 1) {
        return refuse(adoption, "needs its field; name an output or state of one number");
    }
    if ((size_t)row->combine > UAVS_PLUG_MOST || (size_t)row->worse >= UAVS_COUNT(ways)) {
        return refuse(adoption, "has an unknown combine or worse; use the header's constants");
    }
    const struct uavs_field *field = &guest->kind.fields[f];
    guest->gauges[index] = (struct uavs_plug_source){f, row->combine};
    metrics[index] = (struct uavs_metric){
        .name = row->name,
        .unit = field->unit,
        .help = row->help,
        .worse = ways[row->worse],
        .whole = field->type != UAVS_REAL && row->combine == UAVS_PLUG_SUM,
        .share = row->share,
    };
    return UAVS_OK;
}

static enum uavs_status adopt_metrics(struct adoption *adoption, size_t row_size)
{
    struct uavs_guest_kind *guest = adoption->guest;
    size_t count = guest->table.nmetrics;
    struct uavs_metric *metrics = uavs_arena_alloc(adoption->arena, count, sizeof *metrics);
    guest->gauges = uavs_arena_alloc(adoption->arena, count, sizeof *guest->gauges);
    if (!metrics || !guest->gauges) {
        return uavs_no_memory(adoption->err);
    }
    guest->kind.metrics = metrics;
    guest->kind.nmetrics = count;
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < count; i++) {
        struct uavs_plug_metric row;
        read_row(&row, sizeof row, guest->table.metrics, row_size, i);
        status = uavs_first_failure(status, adopt_metric(adoption, &row, metrics, i));
    }
    return status;
}

static enum uavs_status check_kind(const struct adoption *adoption)
{
    const double longest_period_s = 1e6;
    const struct uavs_plug_kind *table = &adoption->guest->table;
    if (!table->fields || table->nfields == 0 || table->size == 0 ||
        (table->nmetrics > 0 && !table->metrics)) {
        return refuse(adoption, "lacks a table; give it UAVS_PLUG_FIELDS, and UAVS_PLUG_METRICS if "
                                "it has metrics");
    }
    if (table->size > UAVS_LARGEST_INSTANCE || table->nfields > MOST_ROWS ||
        table->nmetrics > MOST_ROWS) {
        return refuse(adoption, "is too large; keep to %d bytes, %d fields and %d metrics",
                      UAVS_LARGEST_INSTANCE, MOST_ROWS, MOST_ROWS);
    }
    if (!(table->period_s >= 0 && table->period_s <= longest_period_s)) {
        return refuse(adoption, "has a bad period_s; give from 0 to %.0f", longest_period_s);
    }
    return UAVS_OK;
}

enum uavs_status uavs_guest_adopt(struct uavs_guest_kind *guest,
                                  const struct uavs_plug_contents *plugin, size_t index,
                                  const char *file, struct uavs_arena *arena,
                                  struct uavs_error *err)
{
    *guest = (struct uavs_guest_kind){0};
    struct adoption adoption = {guest, file, arena, .err = err};
    struct uavs_plug_kind *table = &guest->table;
    read_row(table, sizeof *table, plugin->kinds, plugin->kind_size, index);
    UAVS_TRY(begin_row(&adoption, "kind", index, table->name, table->help));
    UAVS_TRY(check_kind(&adoption));
    guest->kind = (struct uavs_kind){table->name, table->help, .period_s = table->period_s};
    UAVS_TRY(adopt_fields(&adoption, plugin->field_size));
    UAVS_TRY(adopt_metrics(&adoption, plugin->metric_size));
    uavs_guest_hook(guest);
    return UAVS_OK;
}
