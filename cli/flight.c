#include "cli/flight.h"
#include "base/file.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/summary.h"
#include "api/registry.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "model/runner.h"
#include "scenarios/load.h"
#include "study/study.h"

enum { FAILURES_SHOWN = 3 };

struct job {
    struct cli *cli;
    const struct cli_flight *flight;
    enum uavs_format format;
    bool streams; /* the results go to standard output, so the summary does not */
    struct uavs_spec spec;
    struct uavs_sweeps sweeps;
    struct uavs_study study;
    struct uavs_results results;
};

/* Whether writing there writes to standard output, as /dev/stdout does. */
static bool is_standard_output(const char *path)
{
    struct stat named, standard;
    return strcmp(path, "-") == 0 ||
           (strcmp(path, "/dev/null") != 0 && stat(path, &named) == 0 &&
            fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
            named.st_ino == standard.st_ino);
}

static void read_options(struct job *job)
{
    struct cli *cli = job->cli;
    const struct cli_flight *flight = job->flight;
    job->study.provenance = (struct uavs_provenance){
        .overrides = cli_overrides(cli, "--set", flight->sets),
        .noverrides = flight->sets.count,
        .seed = flight->seed ? cli_whole(cli, "--seed", flight->seed, 0, UINT64_MAX) : 0,
        .first_replication = flight->first_replication,
        .replications = flight->replications,
        .has_trace = flight->trace && flight->output,
        .has_events = (flight->trace || flight->events) && flight->output,
    };
    const char *output = flight->output;
    job->streams = output && is_standard_output(output);
    if (job->streams && isatty(STDOUT_FILENO)) {
        cli_usage_error(cli,
                        "HDF5 is not for a terminal; give -o a file, or pipe it to uavs-stats");
    }
    if (strcmp(flight->scenario, "-") == 0 && isatty(STDIN_FILENO)) {
        cli_usage_error(cli, "give a scenario file; `uavs-scenario new` prints one to start from");
    }
    if (flight->trace && !output) {
        uavs_warn(&cli->err, UAVS_NOWHERE, "without -o no trace is kept; add -o FILE");
    }
}

/* Loads and validates all that it can, so that every error shows at once. */
static void prepare(struct job *job)
{
    const struct cli_flight *flight = job->flight;
    struct uavs_error *err = &job->cli->err;
    struct uavs_study *study = &job->study;
    struct uavs_provenance *provenance = &study->provenance;
    uavs_format_parse(flight->format, &job->format, err);
    enum uavs_status swept =
        uavs_sweeps_parse(&job->sweeps, cli_overrides(job->cli, "--sweep", flight->sweeps),
                          flight->sweeps.count, provenance->overrides, provenance->noverrides, err);
    uavs_scenario_load(&job->spec, flight->scenario, study->registry, provenance->overrides,
                       provenance->noverrides, err);
    uavs_scenario_check_output(&job->spec, flight->scenario, flight->output, err);
    if (!job->spec.root || swept != UAVS_OK) {
        return;
    }
    if (!flight->seed) {
        uavs_spec_seed(&job->spec, &provenance->seed, err);
    }
    uavs_sweeps_validate(&job->sweeps, &job->spec, study->registry,
                         uavs_study_luck(study, flight->first_replication), err);
}

/* Writes the result file under its temporary name, and opens it for the summary. */
static enum uavs_status write_results(struct job *job, struct uavs_output *output,
                                      const volatile sig_atomic_t *stop)
{
    struct uavs_error *err = &job->cli->err;
    const struct uavs_study *study = &job->study;
    UAVS_TRY(uavs_output_open(output, study->path, err));
    UAVS_TRY(uavs_results_write(output, &study->provenance, study->journals, study->njournals, stop,
                                err));
    return uavs_results_open(&job->results, output->temp_path, err);
}

static enum uavs_status fly_and_store(struct job *job)
{
    const struct cli_flight *flight = job->flight;
    struct uavs_error *err = &job->cli->err;
    struct uavs_study *study = &job->study;
    UAVS_TRY(uavs_study_open(study, flight->output ? flight->output : "-",
                             flight->workers ? flight->workers : 1, err));
    /* With no workers and no file, a signal leaves nothing to clean up. */
    if (!flight->workers &&
        (uavs_study_fly_alone(study, err) != UAVS_OK || !cli_report(job->cli))) {
        return UAVS_ERUN;
    }

    const volatile sig_atomic_t *stop = cli_signals_catch();
    struct cli_progress progress =
        cli_progress_start(uavs_run_count(&study->provenance), job->cli->quiet);
    struct uavs_watcher watcher = {&progress, cli_progress_show, stop};
    struct uavs_output output = {.fd = -1};
    enum uavs_status status = flight->workers ? uavs_study_fly(study, watcher, err) : UAVS_OK;
    if (status == UAVS_OK) {
        status = write_results(job, &output, stop);
    }
    cli_progress_end(&progress);
    if (status != UAVS_OK || *stop || !flight->output) {
        uavs_output_discard(&output);
    } else {
        if (study->spooled) {
            cli_signals_release(); /* A pipe may block for ever. */
        }
        status = uavs_output_commit(&output, err);
    }
    cli_signals_release();
    return status;
}

static enum uavs_status report_failure(struct job *job, uint64_t row)
{
    struct uavs_error *err = &job->cli->err;
    const struct uavs_stored_table *failures = &job->results.failures;
    double run;
    const char *message;
    UAVS_TRY(uavs_stored_numbers(uavs_stored_find(failures, "run"), row, 1, &run, err));
    UAVS_TRY(uavs_stored_texts(uavs_stored_find(failures, "message"), row, 1, &message, err));
    struct uavs_text command = {0};
    uavs_rerun_command(&command, &job->study.provenance, job->flight->scenario, (uint64_t)run);
    uavs_error_add(err, false, UAVS_NOWHERE, "run %.0f failed: %s; to repeat it: %s", run, message,
                   uavs_text_of(&command));
    uavs_text_free(&command);
    return UAVS_OK;
}

static enum uavs_status report_failures(struct job *job)
{
    uint64_t nfailed = job->results.failures.nrows;
    for (uint64_t row = 0; row < nfailed && row < FAILURES_SHOWN; row++) {
        UAVS_TRY(report_failure(job, row));
    }
    uavs_error_add(&job->cli->err, false, UAVS_NOWHERE,
                   "%" PRIu64 " of %" PRIu64 " runs failed, and are in no figure%s", nfailed,
                   uavs_run_count(&job->study.provenance),
                   job->flight->output ? "; the results are marked incomplete" : "");
    return UAVS_OK;
}

static enum cli_exit work(struct job *job)
{
    prepare(job);
    if (!cli_report(job->cli) || fly_and_store(job) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    if (!job->streams &&
        uavs_summary_write(&job->results, job->format, stdout, &job->cli->err) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    if (job->results.complete) {
        return CLI_DONE;
    }
    return report_failures(job) == UAVS_OK ? CLI_RUNS_MISSING : CLI_TROUBLE;
}

int cli_fly(struct cli *cli, const struct cli_flight *flight)
{
    struct job job = {.cli = cli, .flight = flight};
    job.study = (struct uavs_study){&job.spec, &uavs_stock_registry, .sweeps = &job.sweeps};
    read_options(&job);
    enum cli_exit status = work(&job);
    uavs_results_close(&job.results);
    uavs_study_close(&job.study);
    uavs_sweeps_free(&job.sweeps);
    uavs_spec_free(&job.spec);
    return cli_finish(cli, status);
}
