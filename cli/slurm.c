#include "cli/slurm.h"

#include <inttypes.h>
#include <string.h>

#include "api/batch/submission.h"
#include "cli/batch.h"
#include "cli/progress.h"
#include "cli/signals.h"

void cli_slurm_check_options(struct cli *cli, const struct cli_flight *flight)
{
    if (!flight->slurm && (flight->shards || flight->sbatch.count > 0 || flight->wait)) {
        cli_usage_error(cli, "--shards, --sbatch and --wait are for a cluster; add --slurm");
    }
    if (flight->slurm && flight->untils.count > 0) {
        cli_usage_error(cli, "--until needs all of a cell's runs, and each of Slurm's tasks has "
                             "only some; find a number with a small batch, and give --slurm -n");
    }
    if (flight->slurm && flight->shard) {
        cli_usage_error(cli, "--slurm submits every shard; give their number with --shards N");
    }
}

static void read_shards(struct cli *cli, const char *text, struct uavs_submission *submission)
{
    size_t length = strcspn(text, "%");
    const char *count = cli_copy(cli, text, length);
    submission->shards = cli_whole(cli, "--shards", count, 1, UAVS_MOST_SHARDS);
    if (text[length]) {
        submission->at_once =
            cli_whole(cli, "--shards' limit", text + length + 1, 1, UAVS_MOST_SHARDS);
    }
}

static enum cli_exit dry_run(struct cli *cli, const struct cli_flight *flight,
                             struct uavs_submission *submission, enum uavs_format format)
{
    uint64_t tasks = submission->depot.shards;
    tasks = submission->at_once && submission->at_once < tasks ? submission->at_once : tasks;
    size_t workers = tasks * (submission->cpus ? submission->cpus : 1);
    enum cli_exit status = cli_batch_dry_run(cli, flight, submission->study, workers, format);
    struct uavs_text text = {0};
    uavs_submission_show(submission, &text);
    if (status == CLI_DONE && (format == UAVS_FORMAT_TABLE || !cli->quiet)) {
        fprintf(format == UAVS_FORMAT_TABLE ? stdout : stderr,
                "\nIt would submit %" PRIu64 " of %" PRIu64 " shards, and their merge:\n\n%s",
                submission->tasks, submission->depot.shards, uavs_text_of(&text));
    }
    uavs_text_free(&text);
    return status;
}

static void tell_what_goes_on(struct cli *cli, const struct cli_flight *flight,
                              const struct uavs_submission *submission)
{
    struct uavs_command_line scancel =
        uavs_slurm_cancellation(&submission->ticket.jobs, &cli->arena);
    struct uavs_text text = {0};
    uavs_text_add(&text, "To wait for the results:\n  ");
    cli_batch_resume_command(&text, cli, flight, flight->wait ? "" : " --wait");
    uavs_text_add(&text, "\nTo cancel the jobs, and keep their finished runs:\n  ");
    uavs_command_show(&scancel, &text);
    fprintf(stderr, "%s\n", uavs_text_of(&text));
    uavs_text_free(&text);
}

static bool submit(struct cli *cli, struct uavs_submission *submission)
{
    const struct uavs_jobs *jobs = &submission->ticket.jobs;
    bool sent = uavs_submission_send(submission, &cli->err) == UAVS_OK;
    if (submission->notes.length > 0) {
        cli_remark(cli, "%.*s", (int)submission->notes.length - 1, submission->notes.bytes);
    }
    if (sent && jobs->array) {
        cli_remark(cli,
                   "Submitted %" PRIu64 " of %" PRIu64 " shards as job %" PRIu64
                   ", and their merge as job %" PRIu64 ". The logs are in %s.",
                   submission->tasks, submission->depot.shards, jobs->array, jobs->merge,
                   submission->depot.path);
    } else if (sent) {
        cli_remark(cli, "The shards are finished. Submitted their merge as job %" PRIu64 ".",
                   jobs->merge);
    }
    return sent;
}

struct display {
    const struct cli *cli;
    uint64_t shards;
    struct cli_progress terminal;
    struct uavs_text shown;
};

/* A terminal has one line, and a log a line for each change. */
static void show_queue(void *context, const struct uavs_queue *queue)
{
    struct display *display = context;
    struct uavs_text line = {0};
    uint64_t left = queue->running + queue->pending;
    uavs_text_printf(&line, "%" PRIu64 "/%" PRIu64 " shards ended", display->shards - left,
                     display->shards);
    if (left > 0) {
        uavs_text_printf(&line, ", %" PRIu64 " running, %" PRIu64 " pending", queue->running,
                         queue->pending);
    } else {
        uavs_text_add(&line, queue->merge_running ? ", merging" : ", merge pending");
    }
    if (*queue->reason) {
        uavs_text_printf(&line, " (%s)", queue->reason);
    }
    if (display->terminal.wanted) {
        cli_progress_say(&display->terminal, uavs_text_of(&line));
    } else if (strcmp(uavs_text_of(&line), uavs_text_of(&display->shown)) != 0) {
        cli_remark(display->cli, "%s", uavs_text_of(&line));
    }
    uavs_text_free(&display->shown);
    display->shown = line;
}

static bool await(struct cli *cli, const struct cli_flight *flight,
                  struct uavs_submission *submission, const volatile sig_atomic_t *stop)
{
    struct display display = {cli, submission->depot.shards,
                              .terminal = cli_progress_start(0, cli->quiet)};
    bool finished =
        uavs_submission_await(submission, show_queue, &display, stop, &cli->err) == UAVS_OK;
    cli_progress_end(&display.terminal);
    uavs_text_free(&display.shown);
    if (submission->standing == UAVS_IN_QUEUE) {
        cli_report(cli);
        fprintf(stderr, "%s: no longer waiting; Slurm goes on with the jobs, and writes %s.\n",
                cli->name, flight->output);
        tell_what_goes_on(cli, flight, submission);
    }
    return finished;
}

/* A signal that comes meanwhile ends the process once both jobs are queued, or neither. */
static bool conduct(struct cli *cli, const struct cli_flight *flight,
                    struct uavs_submission *submission)
{
    const volatile sig_atomic_t *stop = cli_signals_catch();
    bool well = submission->standing == UAVS_IN_QUEUE || submit(cli, submission);
    if (well && flight->wait) {
        well = await(cli, flight, submission, stop);
    } else if (well && !cli->quiet) {
        tell_what_goes_on(cli, flight, submission);
    }
    well &= cli_report(cli);
    cli_signals_release();
    return well;
}

static enum cli_exit act(struct cli *cli, const struct cli_flight *flight,
                         struct uavs_submission *submission, enum uavs_format format)
{
    if (uavs_submission_plan(submission, &cli->err) != UAVS_OK || !cli_report(cli)) {
        return CLI_TROUBLE;
    }
    if (submission->standing != UAVS_TO_SUBMIT) {
        cli_remark(cli, "%s %s, so there is nothing to submit.", flight->output,
                   submission->standing == UAVS_FINISHED ? "is finished"
                                                         : "still has jobs in the queue");
    }
    if (flight->dry_run) {
        return submission->standing == UAVS_TO_SUBMIT ? dry_run(cli, flight, submission, format)
                                                      : CLI_DONE;
    }
    return submission->standing == UAVS_FINISHED || conduct(cli, flight, submission) ? CLI_DONE
                                                                                     : CLI_TROUBLE;
}

enum cli_exit cli_slurm(struct cli *cli, const struct cli_flight *flight, struct uavs_study *study,
                        enum uavs_format format, struct uavs_results *results, bool *finished)
{
    struct uavs_submission submission = {
        study,
        flight->output,
        flight->sbatch.items,
        flight->sbatch.count,
        .cpus = flight->jobs ? cli_whole(cli, "-j", flight->jobs, 1, UINT16_MAX) : 0,
        .resumes = flight->resume,
        .results = results,
    };
    if (flight->shards) {
        read_shards(cli, flight->shards, &submission);
    }
    enum cli_exit status = act(cli, flight, &submission, format);
    *finished = submission.standing == UAVS_FINISHED && !flight->dry_run;
    uavs_submission_free(&submission);
    return status;
}
