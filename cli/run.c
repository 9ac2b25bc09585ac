#include "run.h"

#include <stdio.h>
#include <string.h>

#include <glib.h>

#include "arguments.h"
#include "progress.h"
#include "signals.h"

hubtail_status cli_print(char *text, hubtail_error *err)
{
    hubtail_output *output = NULL;
    hubtail_status status = hubtail_output_open(NULL, NULL, &output, err);
    if (status == HUBTAIL_OK)
        status = hubtail_output_write(output, text, strlen(text), err);
    if (status == HUBTAIL_OK)
        status = hubtail_output_commit(output, err);
    hubtail_output_free(output);
    g_free(text);
    return status;
}

static hubtail_status work(hubtail_call *call, hubtail_error *err)
{
    cli_hold_signals();
    hubtail_status status = hubtail_call_open(call, err);
    cli_release_signals(call);
    if (status != HUBTAIL_OK)
        return status;
    status = hubtail_call_run(call, &(hubtail_run){.progress = cli_progress_start()}, err);
    cli_progress_clear();
    if (status != HUBTAIL_OK)
        return status;
    const char *message;
    for (size_t i = 0; (message = hubtail_call_message(call, i)); i++)
        fprintf(stderr, "hubtail: %s\n", message);
    return hubtail_call_flush(call, err);
}

hubtail_status cli_run(const hubtail_analysis *analysis, char **argv, hubtail_error *err)
{
    g_autofree char *program = g_strconcat("hubtail ", analysis->name, NULL);
    g_set_prgname(program);
    hubtail_call *call = NULL;
    char *answer = NULL;
    hubtail_status status = hubtail_call_new(analysis->name, &call, err);
    if (status == HUBTAIL_OK)
        status = cli_take_arguments(analysis, argv, call, &answer, err);
    if (status == HUBTAIL_OK && !answer)
        status = work(call, err);
    cli_hold_signals();
    if (status == HUBTAIL_OK && !answer)
        status = hubtail_call_commit(call, err);
    hubtail_call_free(call);
    cli_release_signals(NULL);
    return answer ? cli_print(answer, err) : status;
}
