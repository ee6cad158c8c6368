#include "cli/signals.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

static volatile sig_atomic_t caught;

static void note_signal(int number)
{
    caught = number;
}

static void set_handlers(void (*handler)(int))
{
    static const int stoppers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < UAVS_COUNT(stoppers); i++) {
        struct sigaction action;
        if (sigaction(stoppers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = handler;
            sigaction(stoppers[i], &action, NULL);
        }
    }
}

const volatile sig_atomic_t *cli_signals_catch(void)
{
    set_handlers(note_signal);
    return &caught;
}

const volatile sig_atomic_t *cli_signals_catch_all(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_signal}, NULL);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = note_signal}, NULL);
    return cli_signals_catch();
}

void cli_signals_forget(void)
{
    caught = 0;
}

void cli_signals_ignore_closed_pipes(void)
{
    signal(SIGPIPE, SIG_IGN);
}

void cli_signals_release(void)
{
    set_handlers(SIG_DFL);
    if (caught) {
        raise(caught);
    }
}

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static struct {
    pid_t process;
    char message[256];
    struct sigaction before[UAVS_COUNT(crashes)];
} last_words;

static void explain_crash(int number)
{
    if (getpid() == last_words.process) {
        last_words.process = 0;
        (void)!write(STDERR_FILENO, last_words.message, strlen(last_words.message));
    }
    for (size_t i = 0; i < UAVS_COUNT(crashes); i++) {
        sigaction(crashes[i], &last_words.before[i], NULL);
    }
    raise(number);
}

void cli_signals_explain_crashes(const char *command, const char *message)
{
    if (*last_words.message) {
        return;
    }
    static char room[1 << 16]; /* as the crash may be that of a full stack */
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE) {
        sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    }
    last_words.process = getpid();
    snprintf(last_words.message, sizeof last_words.message, "%s: error: %s\n", command, message);
    struct sigaction action = {.sa_handler = explain_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < UAVS_COUNT(crashes); i++) {
        sigaction(crashes[i], &action, &last_words.before[i]);
    }
}
