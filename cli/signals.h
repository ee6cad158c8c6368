/* SIGHUP, SIGINT and SIGTERM, put off while there is something to clean up. */
#ifndef UAVS_CLI_SIGNALS_H
#define UAVS_CLI_SIGNALS_H

#include <signal.h>

/* From now on those signals only set the flag that this gives. One that is ignored stays so. */
const volatile sig_atomic_t *cli_signals_catch(void);

/* Lets them end the process again. If one came meanwhile, it does so now, so that a shell or make
 * sees an interruption rather than a failure. */
void cli_signals_release(void);

#endif
