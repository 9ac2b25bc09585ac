#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <glib.h>

#include "progress.h"

enum { EXIT_INTERRUPTED = 130 };

static const char *_Atomic current_drafts[HUBTAIL_MAX_OUTPUTS];
static atomic_bool held;
static atomic_int waiting;

static void clean_up(void)
{
    for (size_t i = 0; i < HUBTAIL_MAX_OUTPUTS; i++) {
        const char *draft = current_drafts[i];
        if (draft)
            unlink(draft);
    }
    cli_progress_clear();
}

static void end_process(int number)
{
    if (held && number != SIGABRT && number != SIGSEGV) {
        waiting = number;
        return;
    }
    clean_up();
    if (number == SIGINT)
        _exit(EXIT_INTERRUPTED);
    signal(number, SIG_DFL);
    raise(number);
}

/* GLib cannot go on when it finds no memory, and would abort after this. */
static void end_after_error(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                            const char *message, G_GNUC_UNUSED void *user)
{
    clean_up();
    fprintf(stderr, "hubtail: cannot go on, probably for lack of memory: %s\n", message);
    _exit(EXIT_FAILURE);
}

void cli_catch_signals(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, end_after_error, NULL);
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGQUIT, SIGXCPU, SIGABRT, SIGSEGV};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        /* nohup and background jobs ignore some on purpose, and a sanitizer catches some. A closed
         * pipe always ends quietly. */
        struct sigaction inherited;
        sigaction(numbers[i], NULL, &inherited);
        if (inherited.sa_handler == SIG_DFL || numbers[i] == SIGPIPE)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = end_process}, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* past the limit on a file's size, a write then fails */
}

void cli_hold_signals(void)
{
    held = true;
}

void cli_release_signals(const hubtail_call *call)
{
    for (size_t i = 0; i < HUBTAIL_MAX_OUTPUTS; i++)
        current_drafts[i] = call ? hubtail_call_draft(call, i) : NULL;
    held = false;
    if (waiting)
        end_process(waiting);
}
