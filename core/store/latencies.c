#include "store/latencies.h"

#include "base/text.h"

void uavs_histograms_open(struct uavs_histogram_sheets *sheets, struct uavs_book *book,
                          const char *group)
{
    uavs_sheet_open(&sheets->offsets, book, group);
    uavs_sheet_open(&sheets->bins, book, group);
    uavs_sheet_add(&sheets->offsets,
                   (struct uavs_stored_column){"offset", .type = UAVS_STORED_WHOLE}, 0);
    uavs_sheet_add(&sheets->bins, (struct uavs_stored_column){"bin", .type = UAVS_STORED_WHOLE},
                   sizeof(uint16_t));
    uavs_sheet_add(&sheets->bins, (struct uavs_stored_column){"count", .type = UAVS_STORED_WHOLE},
                   0);
    uavs_sheet_whole(&sheets->offsets, 0);
}

void uavs_histograms_put(struct uavs_histogram_sheets *sheets, struct uavs_latencies latencies)
{
    _Static_assert(UAVS_BINS <= UINT16_MAX, "a bin is stored in 16 bits");
    for (size_t i = 0; i < latencies.nbins; i++) {
        uavs_sheet_whole(&sheets->bins, latencies.bins[i].bin);
        uavs_sheet_whole(&sheets->bins, latencies.bins[i].count);
    }
    uavs_sheet_whole(&sheets->offsets, sheets->bins.nrows);
}

void uavs_histograms_close(struct uavs_histogram_sheets *sheets)
{
    uavs_sheet_close(&sheets->offsets);
    uavs_sheet_close(&sheets->bins);
}

void uavs_end_sheets_open(struct uavs_end_sheets *sheets, struct uavs_book *book, size_t width)
{
    static const struct uavs_stored_column side = {"side", "", UAVS_STORED_WHOLE, UAVS_STORED_KEY,
                                                   .choices = UAVS_SIDES};
    struct uavs_sheet *counts = &sheets->counts;
    uavs_book_group(book, "/ends");
    uavs_sheet_open(counts, book, "/ends/counts");
    uavs_sheet_add_key(counts, "run");
    uavs_sheet_add_text(counts, "flow", width);
    uavs_sheet_add(counts, side, sizeof(uint8_t));
    uavs_sheet_add_text(counts, "name", width);
    struct uavs_words words = {.rest = UAVS_FLOW_FIGURES};
    for (size_t i = 0; uavs_words_next(&words); i++) {
        struct uavs_stored_column column = {
            .name = uavs_arena_bytes(&counts->arena, words.word, words.length),
            .unit = i >= UAVS_FLOW_MIN ? "ms" : "",
            .type = i < UAVS_FLOW_ON_TIME ? UAVS_STORED_WHOLE : UAVS_STORED_REAL,
            .role = UAVS_STORED_METRIC,
        };
        if (uavs_book_check(book, column.name != NULL)) {
            uavs_sheet_add(counts, column, 0);
        }
    }
    uavs_histograms_open(&sheets->histograms, book, "/ends/latency");
}

void uavs_end_sheets_put(struct uavs_end_sheets *sheets, uint64_t run, struct uavs_ends ends)
{
    for (size_t i = 0; i < ends.count; i++) {
        const struct uavs_end *end = &ends.items[i];
        uavs_sheet_whole(&sheets->counts, run);
        uavs_sheet_text(&sheets->counts, end->flow);
        uavs_sheet_whole(&sheets->counts, end->side);
        uavs_sheet_text(&sheets->counts, end->name);
        for (size_t figure = 0; figure < UAVS_FLOW_NFIGURES; figure++) {
            uavs_sheet_number(&sheets->counts, end->figures[figure]);
        }
        uavs_histograms_put(&sheets->histograms, end->latencies);
    }
}

void uavs_end_sheets_close(struct uavs_end_sheets *sheets)
{
    uavs_sheet_close(&sheets->counts);
    uavs_histograms_close(&sheets->histograms);
}
