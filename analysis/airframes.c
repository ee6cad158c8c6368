#include "analysis/airframes.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "analysis/listing.h"
#include "analysis/strands.h"
#include "twin/records.h"

enum { LONGEST_NAME = 40 };

static bool keep_latest(struct uavs_arena *arena, void *tally, const struct uavs_strand_row *row)
{
    (void)arena;
    memcpy(tally, row->values, uavs_fits_record.nfields * sizeof *row->values);
    return true;
}

/* "fitted-NAME", in the characters of an id and unlike those in `taken`. NULL without memory. */
static const char *make_id(struct uavs_arena *arena, struct uavs_names *taken, const char *vehicle)
{
    char *stem = uavs_arena_printf(arena, "fitted-%.*s", LONGEST_NAME, vehicle);
    for (char *at = stem; at && *at; at++) {
        *at = isalnum((unsigned char)*at) || *at == '_' ? *at : (char)'-';
    }
    size_t before = taken->count;
    const char *id = stem;
    for (size_t n = 2; id && uavs_names_add(arena, taken, id) < before; n++) {
        id = uavs_arena_printf(arena, "%s-%zu", stem, n);
    }
    return taken->count > before ? id : NULL;
}

static enum uavs_status choose_run(const struct uavs_results *results, uint64_t *run,
                                   struct uavs_error *err)
{
    uint64_t last;
    UAVS_TRY(
        uavs_stored_runs(uavs_results_record(results, uavs_fits_record.name), run, &last, err));
    if (*run != last) {
        uavs_warn(err, UAVS_IN_FILE(results->source),
                  "it has several replays, and run %" PRIu64 " is used; choose with --run", *run);
    }
    return UAVS_OK;
}

enum uavs_status uavs_airframes_write(struct uavs_sample *sample, uint64_t run, FILE *out,
                                      struct uavs_error *err)
{
    if (sample->nsources > 1) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "airframe takes one result file; call it once for each");
    }
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_TWIN_DETAIL, err));
    if (run == UAVS_EVERY_RUN) {
        UAVS_TRY(choose_run(sample->sources->results, &run, err));
    }
    struct uavs_strands fits = {&uavs_fits_record, .add = keep_latest,
                                .tally_size = uavs_fits_record.nfields * sizeof(double)};
    UAVS_TRY(uavs_strands_read(sample, run, &fits, err));

    struct uavs_text xml = {0};
    struct uavs_names ids = {0};
    uavs_text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<scenario version=\"1\">\n");
    for (size_t i = 0; i < fits.count && !xml.failed; i++) {
        const char *id = make_id(&sample->arena, &ids, fits.items[i].label);
        xml.failed |= !id;
        uavs_fit_write_airframe(&xml, id ? id : "", fits.items[i].tally);
    }
    uavs_text_add(&xml, "</scenario>\n");
    bool failed = xml.failed;
    fputs(failed ? "" : uavs_text_of(&xml), out);
    uavs_text_free(&xml);
    return failed ? uavs_no_memory(err) : UAVS_OK;
}
