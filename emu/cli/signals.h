/* Keeps signals from costing the user a file. */
#ifndef LW_EMU_CLI_SIGNALS_H
#define LW_EMU_CLI_SIGNALS_H

/* Between these, Ctrl-C and its kin wait, so that no half-written file stays behind. */
void lw_cli_hold_signals(void);
void lw_cli_release_signals(void);

/* From here on, a write that raises this signal only fails. */
void lw_cli_survive_signal(int number);

#endif
