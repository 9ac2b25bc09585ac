#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <glib.h>

#include "call.h"
#include "signals.h"

#define SHAPES "median_depth, median_depth_given_size, width, width_given_size, joint, tree"

static const cli_command COMMANDS[] = {
    {"fit", cli_fit, "FILE", "Is this tail a power law, and does anything fit better?",
     "hubtail fit edges.csv --directed --degree in", "ccdf, density, scan-ks, scan-exponent, hill"},
    {"degrees", cli_degrees, "FILE", "What is the degree distribution?",
     "hubtail degrees edges.csv --log-bins 20 -o density.csv", "ccdf, density"},
    {"survey", cli_survey, "PATH...", "Which of these networks are scale-free?",
     "hubtail survey . -o survey.csv", "verdicts, tail-exponents, categories, exponents"},
    {"grow", cli_grow, "", "Make a preferential-attachment network",
     "hubtail grow --nodes 1e5 --edges-per-node 2 --alpha 0.8 -o edges.csv", "ccdf, density"},
    {"attach", cli_attach, "FILE", "By what rule did this network grow?",
     "hubtail attach edges.csv --features degree,fof --windows 3",
     "kernel, aging, fitness, coefficients, windows"},
    {"cascade fit", cli_cascade_fit, "FILE", "How does this spread, allowing for what was seen?",
     "hubtail cascade fit pairs.csv --min-size 2 -o trees.csv",
     "offspring, sizes, serial_interval, region, largest_tree"},
    {"cascade simulate", cli_cascade_simulate, "",
     "What do cascades of this size look like under this law?",
     "hubtail cascade simulate --offspring 60,2326,53,3 --size 2442:3250", SHAPES},
    {"cascade check", cli_cascade_check, "FILE",
     "Does branching plus selection explain these trees' shapes?",
     "hubtail cascade check pairs.csv", SHAPES ", largest_tree, exact_test"},
    {"demo", cli_demo, "", "Reproduce the two texts, and write a report",
     "hubtail demo --report demo.html", "degrees, density, tail, kernel, " SHAPES ", micromodel"},
};

/* The first of the commands whose names are this word and one more; NULL if there are none. */
static const cli_command *first_of_group(const char *word)
{
    g_autofree char *prefix = g_strconcat(word, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_has_prefix(COMMANDS[i].name, prefix))
            return &COMMANDS[i];
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, word);
}

/* Lists the commands whose names start with `group`. */
static hubtail_status print_overview(cli_call *call, const char *group, const char *example)
{
    g_autoptr(GString) text = g_string_new("Usage:\n  hubtail COMMAND [OPTION...]\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_has_prefix(COMMANDS[i].name, group))
            g_string_append_printf(text, "  %-18s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    g_string_append_printf(text,
                           "\n'hubtail COMMAND --help' lists a command's options, and "
                           "'hubtail --version'\nshows the version.\n\nExample:\n  %s\n",
                           example);
    return cli_print_text(call, text->str);
}

/* Where the words spell the name, returns the place of the last of them. */
static char **match(const char *name, char **words)
{
    g_auto(GStrv) parts = g_strsplit(name, " ", -1);
    size_t i = 0;
    while (parts[i] && g_strcmp0(parts[i], words[i]) == 0)
        i++;
    return parts[i] ? NULL : words + i - 1;
}

static hubtail_status dispatch(cli_call *call, char **words)
{
    if (!*words)
        return cli_usage_error(&call->err, "a command is missing, as in: %s", COMMANDS[0].example);
    if (asks_for_help(*words))
        return print_overview(call, "", COMMANDS[0].example);
    if (strcmp(*words, "--version") == 0)
        return cli_print_version(call);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        call->argv = match(COMMANDS[i].name, words);
        if (call->argv) {
            call->command = &COMMANDS[i];
            return call->command->run(call);
        }
    }
    const cli_command *first = first_of_group(*words);
    if (!first)
        return cli_usage_error(&call->err, "unknown command '%s'", *words);
    if (!words[1] || asks_for_help(words[1]))
        return print_overview(call, *words, first->example);
    return cli_usage_error(&call->err, "unknown command '%s %s'", *words, words[1]);
}

enum { STACK_BYTES = 1 << 20 };

__attribute__((noinline)) static char touch_stack(void)
{
    volatile char room[STACK_BYTES];
    room[0] = 0;
    return room[0];
}

/* Under `ulimit -v` the stack may be unable to grow, and that is a crash. So it grows now. */
static hubtail_status reserve_stack(hubtail_error *err)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return HUBTAIL_OK;
    void *room = mmap(NULL, STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) {
        g_strlcpy(err->message, "no memory to start", sizeof err->message);
        return HUBTAIL_ENOMEM;
    }
    munmap(room, STACK_BYTES);
    touch_stack();
    return HUBTAIL_OK;
}

int main(int argc, char **argv)
{
    /* If standard error is closed, an output would take its place and get the messages. */
    if (fcntl(STDERR_FILENO, F_GETFD) < 0)
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    cli_catch_signals();
    cli_call call = {0};
    hubtail_status status = reserve_stack(&call.err);
    return cli_end(&call, status == HUBTAIL_OK ? dispatch(&call, argv + (argc > 0)) : status);
}
