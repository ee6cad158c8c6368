#include "analysis/sample/sources.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

/* Gives the path, and the label or NULL if memory ran out. */
static const char *split(struct uavs_sample *sample, const char *operand, const char **label)
{
    const char *equals = strchr(operand, '=');
    if (equals && equals > operand && equals[1] && access(operand, F_OK) != 0) {
        *label = uavs_arena_bytes(&sample->arena, operand, (size_t)(equals - operand));
        sample->labelled = true;
        return equals + 1;
    }
    *label = uavs_is_standard(operand) ? "stdin" : operand;
    return operand;
}

static enum uavs_status check_source(const struct uavs_sample *sample, const char *label,
                                     const char *path, const char *output, struct uavs_error *err)
{
    if (uavs_would_replace(path, output)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(output),
                         "the output would replace these results; give -o another name");
    }
    for (size_t s = 0; !sample->pooled && s < sample->nsources; s++) {
        if (strcmp(sample->sources[s].label, label) == 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "two sources are called \"%s\"; give each its own LABEL=FILE", label);
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_sources_open(struct uavs_sample *sample, struct uavs_names operands,
                                   const char *output, struct uavs_error *err)
{
    struct uavs_results *files = uavs_arena_alloc(&sample->arena, operands.count, sizeof *files);
    sample->sources = uavs_arena_alloc(&sample->arena, operands.count, sizeof *sample->sources);
    bool read_standard = false;
    for (size_t s = 0; s < operands.count; s++) {
        const char *label;
        const char *path = split(sample, operands.items[s], &label);
        if (!files || !sample->sources || !label) {
            return uavs_no_memory(err);
        }
        if (uavs_is_standard(path) && read_standard) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "standard input holds only one file; give \"-\" once");
        }
        read_standard |= uavs_is_standard(path);
        UAVS_TRY(check_source(sample, label, path, output, err));
        UAVS_TRY(uavs_results_open(&files[s], path, err));
        sample->sources[sample->nsources++] = (struct uavs_source){label, .results = &files[s]};
    }
    return uavs_sample_group(sample, err);
}

bool uavs_sources_complete(const struct uavs_sample *sample, bool allowed, struct uavs_error *err)
{
    bool complete = true;
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_results *results = sample->sources[s].results;
        uint64_t missing = uavs_runs_missing(results);
        if (results->complete) {
            continue;
        }
        complete = false;
        uavs_error_add(err, allowed, UAVS_IN_FILE(results->source),
                       "%" PRIu64 " of %" PRIu64 " runs %s missing, which may bias the rest%s",
                       missing, missing + results->runs.nrows, missing == 1 ? "is" : "are",
                       allowed                 ? ""
                       : results->scope.shards ? "; it is one shard, so use uavs-batch merge"
                                               : "; --allow-incomplete accepts that");
    }
    return complete;
}

void uavs_sources_close(struct uavs_sample *sample)
{
    for (size_t s = 0; s < sample->nsources; s++) {
        /* uavs_sources_open made them, so they are ours to change. */
        uavs_results_close((struct uavs_results *)sample->sources[s].results);
    }
    uavs_sample_free(sample);
}
