#include "store/ledger.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "model/ranking.h"

static off_t page_offset(const struct uavs_ledger *ledger)
{
    return (off_t)(ledger->page * sizeof ledger->places);
}

static bool save_page(struct uavs_ledger *ledger)
{
    if (ledger->changed) {
        errno = ENOSPC; /* for a short write */
        ledger->changed = pwrite(ledger->fd, ledger->places, sizeof ledger->places,
                                 page_offset(ledger)) != sizeof ledger->places;
    }
    return !ledger->changed;
}

/* Valid until the next call. NULL on failure. */
static struct uavs_journal_place *place_of(struct uavs_ledger *ledger, uint64_t run)
{
    uint64_t index = run - ledger->first_run;
    if (index / UAVS_PAGE_PLACES != ledger->page) {
        if (!save_page(ledger)) {
            return NULL;
        }
        /* A hole in the file and a read past its end both leave zeros. */
        memset(ledger->places, 0, sizeof ledger->places);
        ledger->page = index / UAVS_PAGE_PLACES;
        if (pread(ledger->fd, ledger->places, sizeof ledger->places, page_offset(ledger)) < 0) {
            ledger->page = UINT64_MAX;
            return NULL;
        }
    }
    return &ledger->places[index % UAVS_PAGE_PLACES];
}

bool uavs_ledger_find(struct uavs_ledger *ledger, uint64_t run, struct uavs_journal_place *place)
{
    const struct uavs_journal_place *found = place_of(ledger, run);
    *place = found ? *found : (struct uavs_journal_place){0};
    return found;
}

static void widen(size_t *width, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    *width = length > *width ? length : *width;
}

static void measure_outcome(struct uavs_ledger *ledger, const struct uavs_layout *layout,
                            const struct uavs_outcome *outcome)
{
    for (size_t i = 0; i < outcome->ends.count; i++) {
        ledger->widths.end += ledger->widths.end == 0; /* even if its names are empty */
        widen(&ledger->widths.end, outcome->ends.items[i].flow);
        widen(&ledger->widths.end, outcome->ends.items[i].name);
    }
    for (size_t i = 0; i < layout->ncolumns; i++) {
        if (layout->columns[i].role == UAVS_COLUMN_PARAMETER) {
            ledger->columns[i].is_text |= layout->columns[i].is_text || isnan(outcome->values[i]);
            widen(&ledger->columns[i].width, outcome->texts[i]);
        }
    }
}

/* What a pass over the journals does. */
enum { PLACES = 1, WIDTHS = 2 };

struct survey {
    struct uavs_ledger *ledger;
    const struct uavs_provenance *study;
    const struct uavs_journal *journals;
    size_t njournals;
    const volatile sig_atomic_t *stop;
    struct uavs_playback playback;
    int tasks;
    uint64_t surplus;
    /* The run that is being read. */
    struct uavs_journal_place place;
    struct uavs_widths widths; /* as they will be if it counts */
};

static bool end_run(struct survey *survey, const struct uavs_entry *entry)
{
    struct uavs_ledger *ledger = survey->ledger;
    const struct uavs_layout *layout = survey->study->layout;
    struct uavs_journal_place *known = place_of(ledger, entry->run);
    if (!known) {
        return false;
    }
    bool succeeded = entry->type == UAVS_ENTRY_OUTCOME;
    if ((survey->tasks & WIDTHS) && succeeded && !known->pruned) {
        ledger->widths = survey->widths;
        measure_outcome(ledger, layout, &entry->outcome);
    }
    if ((survey->tasks & PLACES) && known->ending != UAVS_ENTRY_OUTCOME) {
        *known = survey->place;
        known->ending = (uint16_t)entry->type;
        known->misses = succeeded && uavs_misses_criterion(layout, &entry->outcome);
        ledger->changed = true;
    }
    return true;
}

static bool take(struct survey *survey, const struct uavs_entry *entry)
{
    if (entry->opens) {
        survey->place.offset = survey->playback.record_offset;
        survey->widths = survey->ledger->widths;
    }
    const struct uavs_provenance *study = survey->study;
    if (entry->type == UAVS_ENTRY_OUTCOME || entry->type == UAVS_ENTRY_FAILURE) {
        bool succeeded = entry->type == UAVS_ENTRY_OUTCOME;
        bool stale =
            !succeeded && survey->place.offset < survey->journals[survey->place.journal].inherited;
        survey->surplus += succeeded && entry->run >= uavs_first_run(study) + uavs_run_count(study);
        return !survey->tasks || stale || !uavs_wants_run(study, entry->run) ||
               end_run(survey, entry);
    }
    widen(&survey->widths.vehicle, entry->vehicle);
    widen(&survey->widths.label, entry->label);
    widen(&survey->widths.kind, entry->kind);
    widen(&survey->widths.detail, entry->detail);
    return true;
}

static bool scan(struct survey *survey, const struct uavs_journal *journal)
{
    uavs_playback_seek(&survey->playback, journal, 0);
    while (!survey->stop || !*survey->stop) {
        struct uavs_entry entry;
        if (!uavs_playback_next(&survey->playback, &entry)) {
            if (errno != EBADMSG || !journal->lasting ||
                !uavs_playback_recover(&survey->playback)) {
                return false;
            }
        } else if (entry.type == UAVS_ENTRY_END) {
            return true;
        } else if (!take(survey, &entry)) {
            return false;
        }
    }
    errno = EINTR;
    return false;
}

static bool scan_all(struct survey *survey, int tasks)
{
    survey->tasks = tasks;
    bool done = true;
    for (uint32_t i = 0; done && i < survey->njournals; i++) {
        survey->place.journal = i;
        done = scan(survey, &survey->journals[i]);
    }
    return done;
}

/* Workers may have flown on past the future that made a branch hopeless. Cutting there, in order
 * of number, makes the results the same however far they got. */
static bool count_and_prune(struct uavs_ledger *ledger, const struct uavs_provenance *study)
{
    if (ledger->page == 0 && !ledger->changed && lseek(ledger->fd, 0, SEEK_END) == 0 &&
        study->scope.shards == 0) { /* Nothing has been flown, so a large study starts at once. */
        ledger->nlacking = uavs_runs_wanted(study);
        return true;
    }
    uint64_t misses = 0;
    for (uint64_t run = ledger->first_run; run < ledger->first_run + uavs_run_count(study); run++) {
        if (!uavs_wants_run(study, run)) {
            continue;
        }
        struct uavs_journal_place *place = place_of(ledger, run);
        if (!place) {
            return false;
        }
        misses = study->forks.prunes && uavs_key_of(study, run).future > 0 ? misses : 0;
        if (misses > 0 && uavs_is_hopeless(&study->layout->judging, misses, study->forks.futures)) {
            *place = (struct uavs_journal_place){.pruned = true};
            ledger->changed = true;
            ledger->npruned++;
        } else {
            misses += place->misses;
            *(place->ending == UAVS_ENTRY_OUTCOME ? &ledger->noutcomes : &ledger->nlacking) += 1;
            ledger->nfailed += place->ending == UAVS_ENTRY_FAILURE;
        }
    }
    return true;
}

bool uavs_ledger_open(struct uavs_ledger *ledger, const struct uavs_provenance *study,
                      const struct uavs_journal *journals, size_t njournals, const char *beside,
                      const volatile sig_atomic_t *stop)
{
    *ledger = (struct uavs_ledger){
        .first_run = uavs_first_run(study),
        .columns = calloc(study->layout->ncolumns + 1, sizeof *ledger->columns),
    };
    ledger->fd = uavs_nameless_file(beside);
    struct survey survey = {ledger, study, journals, njournals, .stop = stop};
    bool prunes = study->forks.prunes;
    bool done =
        ledger->fd >= 0 && ledger->columns && uavs_playback_open(&survey.playback, study->layout) &&
        scan_all(&survey, prunes ? PLACES : PLACES | WIDTHS) && count_and_prune(ledger, study) &&
        (!prunes || scan_all(&survey, WIDTHS)) && save_page(ledger);
    uavs_playback_close(&survey.playback);
    return done;
}

void uavs_ledger_close(struct uavs_ledger *ledger)
{
    if (ledger->fd >= 0) {
        close(ledger->fd);
    }
    free(ledger->columns);
    *ledger = (struct uavs_ledger){.fd = -1};
}

bool uavs_journals_surplus(const struct uavs_provenance *study, const struct uavs_journal *journals,
                           size_t njournals, const volatile sig_atomic_t *stop, uint64_t *count)
{
    struct uavs_ledger unused = {.fd = -1};
    struct survey survey = {&unused, study, journals, njournals, .stop = stop};
    bool done = uavs_playback_open(&survey.playback, study->layout) && scan_all(&survey, 0);
    uavs_playback_close(&survey.playback);
    *count = survey.surplus;
    return done;
}
