#include "store/timelines.h"

#include <stdlib.h>

#include "base/maths.h"

static void open_timeline(struct uavs_sheet *sheet, struct uavs_book *book, const char *group,
                          const char *label, size_t label_width)
{
    struct uavs_stored_column time = {"t_s", "s", UAVS_STORED_REAL, .role = UAVS_STORED_KEY};
    struct uavs_stored_column labels = {label, "", UAVS_STORED_TEXT, .role = UAVS_STORED_KEY};
    uavs_sheet_open(sheet, book, group);
    uavs_sheet_add_key(sheet, "run");
    uavs_sheet_add(sheet, time, 0);
    uavs_sheet_add(sheet, labels, label_width);
}

/* The columns are all real, as any of them may be empty for some vehicle. */
static void add_trace_columns(struct uavs_sheet *sheet, const struct uavs_layout *layout)
{
    for (size_t i = 0; i < layout->ntrace; i++) {
        const struct uavs_column *column = &layout->trace[i];
        bool asked = i + layout->nasked >= layout->ntrace;
        struct uavs_stored_column stored = {column->name, column->unit, UAVS_STORED_REAL,
                                            asked ? UAVS_STORED_ASKED : UAVS_STORED_OTHER,
                                            .choices = column->choices};
        uavs_sheet_add(sheet, stored, 0);
    }
}

static void open_record(struct uavs_sheet *sheet, struct uavs_book *book,
                        const struct uavs_record_type *type, size_t label_width)
{
    const char *parent = type->measured ? "/measured" : "/records";
    struct uavs_text group = {0};
    uavs_text_printf(&group, "%s/%s", parent, type->name);
    uavs_book_check(book, !group.failed);
    uavs_book_group(book, parent);
    open_timeline(sheet, book, uavs_text_of(&group), type->label, label_width);
    uavs_text_free(&group);
    for (size_t i = 0; i < type->nfields; i++) {
        const struct uavs_field *field = &type->fields[i];
        struct uavs_stored_column stored = {field->name, field->unit, UAVS_STORED_REAL,
                                            .choices = field->choices};
        uavs_sheet_add(sheet, stored, 0);
    }
}

void uavs_timelines_open(struct uavs_timelines *timelines, struct uavs_book *book,
                         const struct uavs_provenance *study, const struct uavs_ledger *ledger)
{
    const struct uavs_layout *layout = study->layout;
    *timelines = (struct uavs_timelines){
        .layout = layout, .records = calloc(layout->nrecords + 1, sizeof *timelines->records)};
    if (!uavs_book_check(book, timelines->records != NULL)) {
        return;
    }
    if (study->has_trace) {
        open_timeline(&timelines->trace, book, "/trace", "vehicle", ledger->widths.vehicle);
        add_trace_columns(&timelines->trace, layout);
    }
    if (study->has_events) {
        open_timeline(&timelines->events, book, "/events", "vehicle", ledger->widths.vehicle);
        uavs_sheet_add_text(&timelines->events, "kind", ledger->widths.kind);
        uavs_sheet_add_text(&timelines->events, "detail", ledger->widths.detail);
    }
    for (size_t i = 0; i < layout->nrecords; i++) {
        if (uavs_stores_record(study, layout->records[i])) {
            open_record(&timelines->records[i], book, layout->records[i], ledger->widths.label);
        }
    }
}

static void put_moment(struct uavs_sheet *sheet, const struct uavs_entry *entry, const char *label,
                       size_t nvalues)
{
    uavs_sheet_whole(sheet, entry->run);
    uavs_sheet_number(sheet, uavs_seconds(entry->time_ns));
    uavs_sheet_text(sheet, label);
    for (size_t i = 0; i < nvalues; i++) {
        uavs_sheet_number(sheet, entry->sample[i]);
    }
}

void uavs_timelines_put(struct uavs_timelines *timelines, const struct uavs_entry *entry)
{
    const struct uavs_layout *layout = timelines->layout;
    if (entry->type == UAVS_ENTRY_SAMPLE && timelines->trace.book) {
        put_moment(&timelines->trace, entry, entry->vehicle, layout->ntrace);
    } else if (entry->type == UAVS_ENTRY_EVENT && timelines->events.book) {
        put_moment(&timelines->events, entry, entry->vehicle, 0);
        uavs_sheet_text(&timelines->events, entry->kind);
        uavs_sheet_text(&timelines->events, entry->detail);
    } else if (entry->type == UAVS_ENTRY_ROW && timelines->records[entry->record].book) {
        put_moment(&timelines->records[entry->record], entry, entry->label,
                   layout->records[entry->record]->nfields);
    }
}

void uavs_timelines_close(struct uavs_timelines *timelines)
{
    uavs_sheet_close(&timelines->trace);
    uavs_sheet_close(&timelines->events);
    for (size_t i = 0; timelines->records && i < timelines->layout->nrecords; i++) {
        uavs_sheet_close(&timelines->records[i]);
    }
    free(timelines->records);
    *timelines = (struct uavs_timelines){0};
}
