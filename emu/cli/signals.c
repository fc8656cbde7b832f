#include "emu/cli/signals.h"

#include "isa/base.h"

#include <signal.h>

static const int held_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static struct sigaction usual_actions[LW_COUNT(held_signals)];
static volatile sig_atomic_t pending_signal;

static void note_signal(int number)
{
    pending_signal = number;
}

/* A second signal acts at once, in case the file is a pipe that nobody reads. */
void lw_cli_hold_signals(void)
{
    struct sigaction hold = {.sa_handler = note_signal,
                             .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    for (size_t i = 0; i < LW_COUNT(held_signals); i++)
        sigaction(held_signals[i], &hold, &usual_actions[i]);
}

void lw_cli_release_signals(void)
{
    for (size_t i = 0; i < LW_COUNT(held_signals); i++)
        sigaction(held_signals[i], &usual_actions[i], NULL);
    int number = pending_signal;
    pending_signal = 0;
    if (number)
        (void)raise(number);
}

/* Unlike SIG_IGN, a handler does not pass on to the programs that we start. */
static void carry_on(int number)
{
    (void)number;
}

void lw_cli_survive_signal(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = carry_on, .sa_flags = SA_RESTART}, NULL);
}
