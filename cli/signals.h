/* SIGHUP, SIGINT and SIGTERM, put off while there is something to clean up; and crashes. */
#ifndef UAVS_CLI_SIGNALS_H
#define UAVS_CLI_SIGNALS_H

#include <signal.h>

/* From now on those signals only set the flag that this gives. One that is ignored stays so. */
const volatile sig_atomic_t *cli_signals_catch(void);

/* Likewise, but a closed pipe counts too, and SIGINT even where a shell ignores it for a job in the
 * background. */
const volatile sig_atomic_t *cli_signals_catch_all(void);

/* Clears the flag, after a signal that was the way to end a task and no interruption. */
void cli_signals_forget(void);

/* From now on a closed pipe only fails the writes to it. */
void cli_signals_ignore_closed_pipes(void);

/* Lets them end the process again. If one came meanwhile, it does so now, so that a shell or make
 * sees an interruption rather than a failure. */
void cli_signals_release(void);

/* Has a crash of this process print an error before it takes its course. A child of the process
 * prints nothing. Only the first call counts. */
void cli_signals_explain_crashes(const char *command, const char *message);

#endif
