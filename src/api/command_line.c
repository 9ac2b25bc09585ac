#include "api/command_line.h"

#include <inttypes.h>
#include <string.h>

/* A page cannot hold control characters or bytes that are not UTF-8, so those go in $'...'. */
static void append_word(GString *line, const char *word)
{
    bool plain = *word, printable = g_utf8_validate(word, -1, NULL);
    for (const char *c = word; *c; c++) {
        plain &= g_ascii_isalnum(*c) || strchr("%+,-./:=@_", *c);
        printable &= !g_ascii_iscntrl(*c);
    }
    if (printable) {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(line, " %s", plain ? word : quoted);
        return;
    }
    g_autofree char *escaped = g_strescape(word, NULL);
    g_autoptr(GString) inside = g_string_new(escaped);
    g_string_replace(inside, "'", "\\'", 0);
    g_string_append_printf(line, " $'%s'", inside->str);
}

char *hubtail_command_line(const hubtail_call *call)
{
    if (!call->command_line)
        return NULL;
    GString *line = g_string_new("hubtail ");
    g_string_append(line, call->analysis->about.name);
    if (call->drew_seed)
        g_string_append_printf(line, " --seed %" PRIu64, call->seed);
    for (char **word = call->command_line; *word; word++)
        append_word(line, *word);
    return g_string_free(line, FALSE);
}
