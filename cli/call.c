#include "call.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>

#include "command_line.h"
#include "figure_names.h"
#include "progress.h"
#include "signals.h"

enum { EXIT_USAGE = 2 };

static hubtail_status check_operands(cli_call *call)
{
    const char *operand = call->command->operand;
    char **given = call->arguments.operands;
    size_t count = given ? g_strv_length(given) : 0, needed = *operand ? 1 : 0;
    if (count < needed)
        return cli_usage_error(&call->err, "%s is missing; - means standard input", operand);
    if (count > needed && !g_str_has_suffix(operand, "..."))
        return cli_usage_error(&call->err, "unexpected argument '%s'", given[needed]);
    return HUBTAIL_OK;
}

static hubtail_status parse(cli_call *call, const cli_option *const *tables)
{
    const cli_command *command = call->command;
    g_autofree char *program = g_strconcat("hubtail ", command->name, NULL);
    g_set_prgname(program);
    const cli_help help = {command->operand, command->summary, command->example};
    return cli_parse(call->argv, tables, &help, &call->arguments, &call->err);
}

static void release_signals(const cli_call *call)
{
    const hubtail_output *outputs[CLI_MAX_OUTPUTS] = {call->output, call->rows, call->trees,
                                                      call->plot, call->html};
    const char *drafts[CLI_MAX_OUTPUTS];
    for (size_t i = 0; i < CLI_MAX_OUTPUTS; i++)
        drafts[i] = outputs[i] ? hubtail_output_draft(outputs[i]) : NULL;
    cli_release_signals(drafts);
}

static hubtail_status check_alone(cli_call *call, const hubtail_output *own, const char *what)
{
    const hubtail_output *all[CLI_MAX_OUTPUTS] = {call->output, call->rows, call->trees, call->plot,
                                                  call->html};
    for (size_t i = 0; own && i < CLI_MAX_OUTPUTS; i++)
        if (all[i] && all[i] != own && hubtail_output_same(all[i], own))
            return cli_usage_error(&call->err, "the %s needs a file of its own", what);
    return HUBTAIL_OK;
}

static hubtail_status open_output(cli_call *call, const char *path, hubtail_output **output)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (char **operand = call->arguments.operands; operand && *operand; operand++)
        g_ptr_array_add(inputs, *operand);
    if (call->other_input)
        g_ptr_array_add(inputs, (char *)call->other_input);
    g_ptr_array_add(inputs, (char *)call->second_input);
    g_ptr_array_add(inputs, NULL);
    cli_hold_signals();
    hubtail_output_free(g_steal_pointer(output));
    hubtail_status status =
        hubtail_output_open(path, (const char *const *)inputs->pdata, output, &call->err);
    release_signals(call);
    if (status == HUBTAIL_OK)
        status = check_alone(call, call->plot, "plot");
    return status == HUBTAIL_OK ? check_alone(call, call->html, "report") : status;
}

hubtail_status cli_open_table(cli_call *call, const char *path, hubtail_output **table)
{
    hubtail_status status = path ? open_output(call, path, table) : HUBTAIL_OK;
    if (!path || status != HUBTAIL_OK)
        return status;
    if (call->rows && call->trees && hubtail_output_same(call->rows, call->trees))
        return cli_usage_error(&call->err, "two tables cannot both go to '%s'", path);
    if (hubtail_output_same(*table, call->output))
        return open_output(call, "/dev/stderr", &call->output);
    return HUBTAIL_OK;
}

hubtail_status cli_open_extra(cli_call *call, const char *path)
{
    hubtail_status status = path ? open_output(call, path, &call->trees) : HUBTAIL_OK;
    if (path && status == HUBTAIL_OK && hubtail_output_same(call->trees, call->output))
        return cli_usage_error(&call->err, "two tables cannot both go to '%s'", path);
    return status;
}

hubtail_status cli_report_aside(cli_call *call, const char *path)
{
    call->rows = g_steal_pointer(&call->output);
    hubtail_status status = open_output(call, path, &call->output);
    if (status == HUBTAIL_OK && hubtail_output_same(call->rows, call->output))
        status = open_output(call, "/dev/stderr", &call->output);
    return status;
}

static hubtail_status open_plot(cli_call *call, const char *path)
{
    if (!path)
        return call->figure_names && !call->html
                   ? cli_usage_error(&call->err, "--figures needs --plot or --report")
                   : HUBTAIL_OK;
    hubtail_status status = hubtail_image_format_of(path, &call->plot_format, &call->err);
    return status == HUBTAIL_OK ? open_output(call, path, &call->plot) : status;
}

/* The extension keeps `--report a.csv b.csv` from replacing data. */
static hubtail_status open_html(cli_call *call, const char *path)
{
    const char *dot = strrchr(path, '.');
    if (!dot || (g_ascii_strcasecmp(dot, ".html") != 0 && g_ascii_strcasecmp(dot, ".htm") != 0))
        return cli_usage_error(&call->err, "a report's name must end in .html, unlike '%s'", path);
    return open_output(call, path, &call->html);
}

static const char *parse_seed(const cli_option *option, const char *text)
{
    cli_call *call = option->target;
    call->seed_given = true;
    return cli_count(&(cli_option){.target = &call->seed}, text);
}

hubtail_status cli_begin(cli_call *call, const cli_option *options, const cli_option *more)
{
    const char *path = NULL, *plot_path = NULL;
    uint64_t threads = 0;
    bool version = false;
    if (call->draws_seed)
        call->seed = g_random_int();
    const cli_option common[] = {
        {"json", cli_choice, &call->format, NULL, "Write JSON", HUBTAIL_FORMAT_JSON},
        {"output", cli_string, &path, "FILE",
         call->writes_rows ? "Write one row a tree to this file" : "Write to this file",
         .letter = 'o'},
        {"plot", cli_string, &plot_path, "FILE",
         "Draw the figures: .svg, .pdf, .png, or .json for their data"},
        {"report", cli_string, &call->html_path, "FILE",
         "Write one .html file with figures, tables and methods"},
        {"figures", cli_string, &call->figure_names, "LIST", "Which figures to draw (all)"},
        {"seed", parse_seed, call, "N",
         call->draws_seed ? "Seed of the random numbers (drawn)"
                          : "Seed of the random numbers (0)"},
        {"threads", cli_count, &threads, "N", "Threads to use (all allowed cores)"},
        {"quiet", cli_flag, &call->quiet, NULL, "Show no warnings or progress", .letter = 'q'},
        {"version", cli_flag, &version, NULL, "Show the version"},
        {0},
    };
    const cli_option none[] = {{0}};
    hubtail_status status = parse(
        call, (const cli_option *[]){options ? options : none, more ? more : none, common, NULL});
    if (status != HUBTAIL_OK)
        return status;
    if (call->arguments.help || version)
        exit(cli_end(call, version ? cli_print_version(call)
                                   : cli_print_text(call, call->arguments.help)));

    call->output_path = path;
    call->run.threads = MIN(threads, UINT_MAX);
    call->run.progress = call->quiet ? NULL : cli_progress_start();
    status = check_operands(call);
    if (status == HUBTAIL_OK)
        status = cli_check_figure_names(call);
    if (status == HUBTAIL_OK)
        status = open_output(call, call->writes_rows ? NULL : path, &call->output);
    if (status == HUBTAIL_OK && call->writes_rows)
        status = cli_open_table(call, path, &call->rows);
    if (status == HUBTAIL_OK && call->html_path)
        status = open_html(call, call->html_path);
    return status == HUBTAIL_OK ? open_plot(call, plot_path) : status;
}

void cli_warn(const cli_call *call, const hubtail_report *report)
{
    cli_progress_clear();
    const char *warning;
    for (size_t i = 0; !call->quiet && (warning = hubtail_report_warning(report, i)); i++)
        fprintf(stderr, "hubtail: warning: %s\n", warning);
}

bool cli_wants_figures(const cli_call *call)
{
    return call->plot || call->html;
}

hubtail_status cli_illustrate(cli_call *call, const hubtail_report *report)
{
    hubtail_status status = HUBTAIL_OK;
    if (call->plot)
        status = hubtail_report_plot(report, call->figure_names, call->plot_format, call->plot,
                                     &call->err);
    if (status != HUBTAIL_OK || !call->html)
        return status;
    g_autofree char *command = cli_command_line(call);
    return hubtail_report_write_html(report, call->figure_names, command, call->html, &call->err);
}

hubtail_status cli_print_after(cli_call *call, hubtail_report *report, hubtail_status status)
{
    if (status == HUBTAIL_OK)
        status = cli_illustrate(call, report);
    if (status == HUBTAIL_OK) {
        cli_warn(call, report);
        status = hubtail_report_write(report, call->format, call->output, &call->err);
    }
    hubtail_report_free(report);
    return status;
}

hubtail_status cli_print(cli_call *call, hubtail_report *report)
{
    return cli_print_after(call, report, HUBTAIL_OK);
}

hubtail_status cli_print_text(cli_call *call, const char *text)
{
    hubtail_status status = hubtail_output_open(NULL, NULL, &call->output, &call->err);
    if (status != HUBTAIL_OK)
        return status;
    return hubtail_output_write(call->output, text, strlen(text), &call->err);
}

hubtail_status cli_print_version(cli_call *call)
{
    g_autofree char *text = g_strdup_printf("hubtail %s\n", hubtail_version());
    return cli_print_text(call, text);
}

static void print_failure(const cli_call *call, hubtail_status status)
{
    g_autofree char *message = g_utf8_make_valid(call->err.message, -1);
    fprintf(stderr, "hubtail: %s\n", message);
    if (status == HUBTAIL_EINVAL)
        fprintf(stderr, "See '%s --help'.\n", call->command ? g_get_prgname() : "hubtail");
}

int cli_end(cli_call *call, hubtail_status status)
{
    cli_progress_clear();
    hubtail_output **outputs[CLI_MAX_OUTPUTS] = {&call->html, &call->plot, &call->trees,
                                                 &call->rows, &call->output};
    for (size_t i = 0; i < CLI_MAX_OUTPUTS && status == HUBTAIL_OK; i++)
        if (*outputs[i])
            status = hubtail_output_commit(*outputs[i], &call->err);
    if (status != HUBTAIL_OK)
        print_failure(call, status);
    cli_hold_signals();
    for (size_t i = 0; i < CLI_MAX_OUTPUTS; i++)
        hubtail_output_free(g_steal_pointer(outputs[i]));
    release_signals(call);
    cli_arguments_free(&call->arguments);
    return status == HUBTAIL_OK       ? EXIT_SUCCESS
           : status == HUBTAIL_EINVAL ? EXIT_USAGE
                                      : EXIT_FAILURE;
}
