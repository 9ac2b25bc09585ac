#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <glib.h>

#include "arguments.h"
#include "run.h"
#include "signals.h"

enum { EXIT_USAGE = 2 };

/* The first of the commands whose names are this word and one more; NULL if there are none. */
static const hubtail_analysis *first_of_group(const char *word)
{
    g_autofree char *prefix = g_strconcat(word, " ", NULL);
    const hubtail_analysis *each;
    for (size_t i = 0; (each = hubtail_analysis_at(i)); i++)
        if (g_str_has_prefix(each->name, prefix))
            break;
    return each;
}

static bool asks_for_help(const char *word)
{
    return g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, word);
}

/* Lists the commands whose names start with `group`. */
static char *overview(const char *group, const char *example)
{
    GString *text = g_string_new("Usage:\n  hubtail COMMAND [OPTION...]\n\nCommands:\n");
    const hubtail_analysis *each;
    for (size_t i = 0; (each = hubtail_analysis_at(i)); i++)
        if (g_str_has_prefix(each->name, group))
            g_string_append_printf(text, "  %-18s %s\n", each->name, each->summary);
    g_string_append_printf(text,
                           "\n'hubtail COMMAND --help' lists a command's options, and "
                           "'hubtail --version'\nshows the version.\n\nExample:\n  %s\n",
                           example);
    return g_string_free(text, FALSE);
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

static hubtail_status dispatch(char **words, hubtail_error *err)
{
    const hubtail_analysis *each = hubtail_analysis_at(0);
    if (!*words)
        return cli_usage_error(err, "a command is missing, as in: %s", each->example);
    if (asks_for_help(*words))
        return cli_print(overview("", each->example), err);
    if (strcmp(*words, "--version") == 0)
        return cli_print(cli_version(), err);
    for (size_t i = 0; (each = hubtail_analysis_at(i)); i++) {
        char **argv = match(each->name, words);
        if (argv)
            return cli_run(each, argv, err);
    }
    if (!(each = first_of_group(*words)))
        return cli_usage_error(err, "unknown command '%s'", *words);
    if (!words[1] || asks_for_help(words[1]))
        return cli_print(overview(*words, each->example), err);
    return cli_usage_error(err, "unknown command '%s %s'", *words, words[1]);
}

static void print_failure(hubtail_status status, const hubtail_error *err)
{
    g_autofree char *message = g_utf8_make_valid(err->message, -1);
    for (char *c = message; *c; c++) /* a name may hold a terminal's escape */
        *c = g_ascii_iscntrl(*c) ? '?' : *c;
    fprintf(stderr, "hubtail: %s\n", message);
    if (status == HUBTAIL_EINVAL)
        fprintf(stderr, "See '%s --help'.\n", g_get_prgname() ? g_get_prgname() : "hubtail");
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
    hubtail_error err;
    hubtail_status status = reserve_stack(&err);
    if (status == HUBTAIL_OK)
        status = dispatch(argv + (argc > 0), &err);
    if (status == HUBTAIL_OK)
        return EXIT_SUCCESS;
    print_failure(status, &err);
    return status == HUBTAIL_EINVAL ? EXIT_USAGE : EXIT_FAILURE;
}
