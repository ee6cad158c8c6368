/* Worker processes: each takes the next turn from a shared counter whenever it is free. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "store/ledger.h"
#include "study/pilot.h"
#include "study/pruner.h"

enum { TICK_MS = 100, CACHE_LINE = 64, MESSAGE_BYTES = 128 };

static const uint64_t no_run = UINT64_MAX;

/* What a worker shows its parent. It is true at every instant, as the worker may die at any. */
struct desk {
    alignas(CACHE_LINE) _Atomic uint64_t run; /* being flown, or no_run */
    _Atomic uint64_t whole_bytes;             /* of the journal, before that run */
    _Atomic uint64_t turn, end_turn;          /* those that it has taken and not begun */
    _Atomic uint64_t ended, failed;
    _Atomic int cause; /* the errno of a failure to write */
};

/* In memory that the workers and their parent share. */
struct board {
    _Atomic uint64_t next_turn;
    struct desk desks[];
};

struct worker {
    pid_t pid;             /* 0 while there is none */
    uint64_t ended_before; /* at its desk, when it was hired */
    uint64_t seen_run;     /* at the last tick, */
    double seen_s;         /* and for how long it had been flying that */
};

struct crew {
    struct uavs_study *study;
    size_t nworkers;
    struct uavs_ledger *ledger; /* of what was flown before; NULL with picks */
    struct board *board;
    struct uavs_pruner pruner;
    struct worker *workers;
    struct pollfd *lifelines; /* pipes that close when their workers end */
    size_t alive;
};

/* Whoever flies a future first flies its history up to the fork. So a worker takes a whole history
 * while there are enough for all, and only the last are shared out run by run. */
static bool take_turns(const struct crew *crew, struct desk *desk)
{
    const struct uavs_study *study = crew->study;
    uint64_t each = study->picks ? 1 : uavs_runs_per_history(&study->provenance.forks);
    uint64_t first = crew->board->next_turn;
    uint64_t count;
    do {
        if (first == uavs_study_turns(study)) {
            return false;
        }
        uint64_t histories_left = (uavs_study_turns(study) - first) / each;
        count = histories_left > crew->nworkers ? each : 1;
    } while (!atomic_compare_exchange_weak(&crew->board->next_turn, &first, first + count));
    desk->turn = first;
    desk->end_turn = first + count;
    return true;
}

static bool has_turns(const struct desk *desk)
{
    return desk->turn < desk->end_turn;
}

static void fly_run(const struct crew *crew, struct desk *desk, struct uavs_pilot *pilot,
                    uint64_t run)
{
    desk->run = run;
    struct uavs_error err = {0};
    if (uavs_pilot_fly(pilot, run, &err) != UAVS_OK) {
        uavs_journal_failure(pilot->journal, uavs_pilot_reason(&err));
        desk->failed++;
    }
    uavs_error_free(&err);
    desk->cause = pilot->journal->cause;
    desk->run = no_run;
    desk->whole_bytes = pilot->journal->size;
    if (pilot->missed) {
        uavs_pruner_note_miss(&crew->pruner, run);
    }
}

/* A place that cannot be read counts as empty, which only costs the run again. */
static bool is_lacking(const struct crew *crew, uint64_t run)
{
    struct uavs_journal_place place;
    if (!crew->ledger) {
        return true;
    }
    if (!uavs_wants_run(&crew->study->provenance, run)) {
        return false;
    }
    uavs_ledger_find(crew->ledger, run, &place);
    if (place.misses) {
        uavs_pruner_note_miss(&crew->pruner, run);
    }
    return place.ending == UAVS_ENTRY_END && !place.pruned;
}

static void fly_turns(const struct crew *crew, size_t index)
{
    const struct uavs_study *study = crew->study;
    struct desk *desk = &crew->board->desks[index];
    struct uavs_pilot pilot = {.study = study, .journal = &study->journals[index]};
    while (!pilot.journal->cause && (has_turns(desk) || take_turns(crew, desk))) {
        uint64_t turn = desk->turn++;
        uint64_t run =
            study->picks ? study->picks[turn] : uavs_run_in_turn(&study->provenance, turn);
        if (!is_lacking(crew, run)) {
            continue;
        }
        if (!uavs_pruner_skips(&crew->pruner, run)) {
            fly_run(crew, desk, &pilot, run);
        }
        desk->ended++;
    }
    uavs_pilot_free(&pilot);
}

static _Noreturn void be_worker(const struct crew *crew, size_t index, pid_t parent)
{
    /* The parent may have died before the request was made. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    /* The caller's handlers are for the caller. What it ignores, as under nohup, stays ignored. */
    const int stoppers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < UAVS_COUNT(stoppers); i++) {
        struct sigaction inherited;
        if (sigaction(stoppers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            signal(stoppers[i], SIG_DFL);
        }
    }
    fly_turns(crew, index);
    _exit(EXIT_SUCCESS);
}

static enum uavs_status hire(struct crew *crew, size_t index, struct uavs_error *err)
{
    struct desk *desk = &crew->board->desks[index];
    desk->run = no_run;
    desk->whole_bytes = crew->study->journals[index].size;
    uint64_t ended_before = desk->ended;

    int ends[2];
    pid_t parent = getpid();
    bool piped = pipe2(ends, O_CLOEXEC) == 0;
    pid_t pid = piped ? fork() : -1;
    if (pid == 0) {
        be_worker(crew, index, parent);
    }
    if (pid < 0) {
        uavs_error_add(err, false, UAVS_NOWHERE, "cannot start a worker: %s; use fewer of them",
                       strerror(errno));
        if (piped) {
            close(ends[0]);
            close(ends[1]);
        }
        return UAVS_EIO;
    }
    close(ends[1]);
    crew->workers[index] = (struct worker){pid, ended_before, .seen_run = no_run};
    crew->lifelines[index].fd = ends[0];
    crew->alive++;
    return UAVS_OK;
}

/* Waits for a worker to end, and gives the signal that ended it, or 0. */
static int reap(struct crew *crew, size_t index)
{
    int status = 0;
    while (waitpid(crew->workers[index].pid, &status, 0) < 0 && errno == EINTR) {
    }
    close(crew->lifelines[index].fd);
    crew->lifelines[index].fd = -1;
    crew->workers[index].pid = 0;
    crew->alive--;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

/* Puts a failure in the place of whatever the dead worker wrote of its run. */
static void record_death(struct uavs_journal *journal, struct desk *desk, int killer,
                         double timeout_s)
{
    char message[MESSAGE_BYTES] = "its worker ended before the run did";
    if (timeout_s > 0) {
        snprintf(message, sizeof message, "it timed out after %g s", timeout_s);
    } else if (killer) {
        snprintf(message, sizeof message, "its worker died of signal %d (%s)%s", killer,
                 strsignal(killer), killer == SIGKILL ? ", as when memory runs out" : "");
    }
    if (uavs_journal_cut(journal, desk->whole_bytes)) {
        uavs_journal_begin(journal, desk->run);
        uavs_journal_failure(journal, message);
    }
    desk->ended++;
    desk->failed++;
}

static enum uavs_status see_off(struct crew *crew, size_t index, struct uavs_error *err)
{
    const struct uavs_study *study = crew->study;
    struct uavs_journal *journal = &study->journals[index];
    struct desk *desk = &crew->board->desks[index];
    int killer = reap(crew, index);
    journal->cause = desk->cause;
    journal->size = (uint64_t)lseek(journal->fd, 0, SEEK_END);
    if (!journal->cause && desk->run != no_run) {
        const struct worker *worker = &crew->workers[index];
        bool late = worker->seen_run == desk->run && worker->seen_s > study->timeout_s;
        record_death(journal, desk, killer, late ? study->timeout_s : 0);
    }
    if (journal->cause) {
        return uavs_results_unwritten(study->path, study->spooled, journal->cause, err);
    }
    /* Workers that die before they begin a run would be replaced for ever. */
    bool has_work = has_turns(desk) || crew->board->next_turn < uavs_study_turns(study);
    bool replace = has_work && desk->ended > crew->workers[index].ended_before;
    return replace ? hire(crew, index, err) : UAVS_OK;
}

static void tell(const struct crew *crew, struct uavs_watcher watcher)
{
    uint64_t ended = 0;
    uint64_t failed = 0;
    for (size_t i = 0; i < crew->nworkers; i++) {
        ended += crew->board->desks[i].ended;
        failed += crew->board->desks[i].failed;
    }
    watcher.progress(watcher.context, ended, failed);
}

static void end_late_runs(struct crew *crew, double passed_s)
{
    for (size_t i = 0; i < crew->nworkers && crew->study->timeout_s > 0; i++) {
        struct worker *worker = &crew->workers[i];
        uint64_t run = crew->board->desks[i].run;
        worker->seen_s = run != no_run && run == worker->seen_run ? worker->seen_s + passed_s : 0;
        worker->seen_run = run;
        if (worker->pid > 0 && worker->seen_s > crew->study->timeout_s) {
            kill(worker->pid, SIGKILL);
        }
    }
}

/* Bounds what a power cut can take. A failure shows when the journal is read back. */
static void flush_journals(const struct crew *crew)
{
    for (size_t i = 0; i < crew->nworkers && crew->study->folder; i++) {
        fdatasync(crew->study->journals[i].fd);
    }
}

static enum uavs_status oversee(struct crew *crew, struct uavs_watcher watcher,
                                struct uavs_error *err)
{
    size_t count = crew->nworkers;
    for (size_t i = 0; i < count; i++) {
        UAVS_TRY(hire(crew, i, err));
    }
    const double flush_every_s = 30;
    const double longest_tick_s = 1; /* A longer one is a suspension, and no run's fault. */
    for (double last_s = uavs_wall_s(), flushed_s = last_s; crew->alive > 0;) {
        int ready = poll(crew->lifelines, count, TICK_MS);
        if (watcher.stop && *watcher.stop) {
            return UAVS_ERUN;
        }
        if (ready < 0 && errno != EINTR) {
            return uavs_fail(err, UAVS_EIO, UAVS_NOWHERE, "cannot watch the workers: %s",
                             strerror(errno));
        }
        for (size_t i = 0; i < count && ready > 0; i++) {
            if (crew->lifelines[i].revents) {
                UAVS_TRY(see_off(crew, i, err));
            }
        }
        if (watcher.progress) {
            tell(crew, watcher);
        }
        double now_s = uavs_wall_s();
        end_late_runs(crew, uavs_min(now_s - last_s, longest_tick_s));
        last_s = now_s;
        if (now_s - flushed_s >= flush_every_s) {
            flush_journals(crew);
            flushed_s = uavs_wall_s();
        }
    }
    return UAVS_OK;
}

static void dismiss(struct crew *crew)
{
    for (size_t i = 0; i < crew->nworkers; i++) {
        if (crew->workers[i].pid > 0) {
            kill(crew->workers[i].pid, SIGKILL);
            reap(crew, i);
        }
    }
}

static enum uavs_status employ(struct uavs_study *study, struct uavs_ledger *ledger, size_t count,
                               struct uavs_watcher watcher, struct uavs_error *err)
{
    size_t board_bytes = sizeof(struct board) + count * sizeof(struct desk);
    struct crew crew = {
        .study = study,
        .nworkers = count,
        .ledger = ledger,
        .board = mmap(NULL, board_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
        .workers = calloc(count, sizeof *crew.workers),
        .lifelines = calloc(count, sizeof *crew.lifelines),
    };
    enum uavs_status status;
    if (crew.board != MAP_FAILED && crew.workers && crew.lifelines &&
        uavs_pruner_open(&crew.pruner, &study->provenance)) {
        status = oversee(&crew, watcher, err);
        dismiss(&crew);
    } else {
        status = uavs_no_memory(err);
    }
    if (crew.board != MAP_FAILED) {
        munmap(crew.board, board_bytes);
    }
    uavs_pruner_close(&crew.pruner);
    free(crew.workers);
    free(crew.lifelines);
    return status;
}

enum uavs_status uavs_study_fly(struct uavs_study *study, struct uavs_watcher watcher,
                                struct uavs_error *err)
{
    if (study->picks) {
        return employ(study, NULL, study->nworkers, watcher, err);
    }
    struct uavs_ledger ledger;
    enum uavs_status status = UAVS_OK;
    if (!uavs_ledger_open(&ledger, &study->provenance, study->journals, study->njournals,
                          study->beside, watcher.stop)) {
        status = watcher.stop && *watcher.stop
                     ? UAVS_ERUN
                     : uavs_results_unwritten(study->path, study->spooled, errno, err);
    }
    uint64_t untried = ledger.nlacking - ledger.nfailed;
    if (status == UAVS_OK && watcher.begin) {
        watcher.begin(watcher.context, untried, ledger.noutcomes);
    }
    if (status == UAVS_OK && untried > 0) {
        size_t count = study->nworkers < untried ? study->nworkers : untried;
        status = employ(study, &ledger, count, watcher, err);
    }
    uavs_ledger_close(&ledger);
    return status;
}
