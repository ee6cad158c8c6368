/* Reads what a result file says of its forks. */
#include "store/reader.h"

static const char group[] = "/study/forks";

static enum uavs_status read_times(struct uavs_reader *reader, struct uavs_forks *forks,
                                   struct uavs_error *err)
{
    struct uavs_stored_column column;
    UAVS_TRY(uavs_reader_column(reader, group, "fork_ns", &column, err));
    uint64_t count = column.dataset->nrows;
    if (column.type != UAVS_STORED_WHOLE || count == 0 || count > UAVS_MOST_FORKS) {
        return uavs_damaged(reader, group, err);
    }
    int64_t *times_ns = uavs_arena_alloc(&reader->arena, count, sizeof *times_ns);
    if (!times_ns) {
        return uavs_no_memory(err);
    }
    forks->times_ns = times_ns;
    forks->count = count;
    return uavs_dataset_read(column.dataset, 0, count, H5T_NATIVE_INT64, times_ns, err);
}

static enum uavs_status read_branches(struct uavs_reader *reader, struct uavs_forks *forks,
                                      struct uavs_error *err)
{
    struct uavs_stored_column column;
    UAVS_TRY(uavs_reader_column(reader, "/study/branches", "branch", &column, err));
    uint64_t count = column.dataset->nrows;
    if (count == 0 || count > UAVS_MOST_FORKS) {
        return uavs_damaged(reader, "/study/branches", err);
    }
    const char **names;
    UAVS_TRY(uavs_stored_all_texts(&column, &names, err));
    forks->branches = names;
    forks->nbranches = count;
    return UAVS_OK;
}

static bool read_flag(hid_t object, const char *name, bool *flag)
{
    int64_t number = 0;
    bool read = uavs_reader_number(object, name, H5T_NATIVE_INT64, &number);
    *flag = number != 0;
    return read;
}

static bool is_numeric(const struct uavs_stored_table *runs, const char *name)
{
    const struct uavs_stored_column *column = uavs_stored_find(runs, name);
    return column && column->type != UAVS_STORED_TEXT;
}

/* /study/branches is also in a file without forks, where a running decision used the branches. */
static bool read_judging(struct uavs_results *results, hid_t branches)
{
    struct uavs_reader *reader = results->reader;
    struct uavs_judging *judging = &results->judging;
    judging->criterion = uavs_reader_text(reader, branches, "criterion");
    judging->objective = uavs_reader_text(reader, branches, "objective");
    results->continuation = uavs_reader_text(reader, branches, "continuation");
    return results->continuation &&
           uavs_reader_number(branches, "threshold", H5T_NATIVE_DOUBLE, &judging->threshold) &&
           read_flag(branches, "maximises", &judging->maximises) &&
           (!judging->criterion || is_numeric(&results->runs, judging->criterion)) &&
           (!judging->objective || is_numeric(&results->runs, judging->objective));
}

static bool read_futures(struct uavs_results *results, hid_t object)
{
    struct uavs_forks *forks = &results->forks;
    bool read = uavs_reader_number(object, "futures", H5T_NATIVE_UINT32, &forks->futures) &&
                uavs_reader_number(object, "pruned", H5T_NATIVE_UINT64, &results->pruned) &&
                read_flag(object, "prune", &forks->prunes) &&
                read_flag(object, "actual", &forks->has_actual);
    results->judging.futures = forks->futures;
    return read && forks->futures > 0 && forks->futures <= UAVS_MOST_FUTURES;
}

static enum uavs_status read_attributes(struct uavs_results *results, const char *path,
                                        bool (*read)(struct uavs_results *, hid_t),
                                        struct uavs_error *err)
{
    hid_t object = H5Gopen2(results->reader->file, path, H5P_DEFAULT);
    bool sound = object >= 0 && read(results, object);
    uavs_hdf_close(object);
    return sound ? UAVS_OK : uavs_damaged(results->reader, path, err);
}

enum uavs_status uavs_forks_open(struct uavs_results *results, struct uavs_error *err)
{
    struct uavs_reader *reader = results->reader;
    const char **names;
    size_t count;
    results->continuation = "plan";
    UAVS_TRY(uavs_reader_list(reader, "/study/branches", &names, &count, err));
    if (count == 0) {
        return UAVS_OK;
    }
    UAVS_TRY(read_branches(reader, &results->forks, err));
    UAVS_TRY(read_attributes(results, "/study/branches", read_judging, err));
    UAVS_TRY(uavs_reader_list(reader, group, &names, &count, err));
    if (count == 0) {
        return UAVS_OK;
    }
    UAVS_TRY(read_times(reader, &results->forks, err));
    return read_attributes(results, group, read_futures, err);
}
