/* GLib splits the command line and lays out the help. Every value reaches us as the bytes typed,
 * since GLib's own conversions refuse 1e6 as a count and, outside a UTF-8 locale, any accent. */
#include "options.h"

#include <stdarg.h>
#include <string.h>

#include <glib.h>

hubtail_status cli_usage_error(hubtail_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    return HUBTAIL_EINVAL;
}

typedef struct {
    const cli_option *option;
    gboolean present; /* for an option without a value */
    char *text;
} slot;

static GArray *make_slots(const cli_option *const *tables)
{
    GArray *slots = g_array_new(TRUE, TRUE, sizeof(slot));
    for (; *tables; tables++)
        for (const cli_option *option = *tables; option->name; option++)
            g_array_append_vals(slots, &(slot){option}, 1);
    return slots;
}

static void add_entry(GOptionContext *context, GOptionEntry entry)
{
    g_option_context_add_main_entries(context, (GOptionEntry[]){entry, {0}}, NULL);
}

static GOptionContext *make_context(slot *slots, const cli_help *help)
{
    GOptionContext *context = g_option_context_new(help->usage);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_summary(context, help->summary);
    g_autofree char *example =
        g_strdup_printf("Figures:\n  %s\n\nExample:\n  %s\n", help->figures, help->example);
    g_option_context_set_description(context, example);
    for (slot *s = slots; s->option; s++) {
        const cli_option *option = s->option;
        add_entry(context, (GOptionEntry){option->name, option->letter, 0,
                                          option->value ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
                                          option->value ? (void *)&s->text : &s->present,
                                          option->help, option->value});
    }
    return context;
}

/* GLib would take --directed=no for --directed. */
static hubtail_status refuse_value(const cli_option *option, char **argv, hubtail_error *err)
{
    g_autofree char *prefix = g_strdup_printf("--%s=", option->name);
    for (; *argv && strcmp(*argv, "--") != 0; argv++)
        if (g_str_has_prefix(*argv, prefix))
            return cli_usage_error(err, "--%s takes no value", option->name);
    return HUBTAIL_OK;
}

static bool is_given(const slot *s)
{
    return s->present || s->text;
}

static hubtail_status store(const slot *slots, char **argv, hubtail_error *err)
{
    for (const slot *s = slots; s->option; s++) {
        const cli_option *option = s->option;
        if (!is_given(s))
            continue;
        for (const slot *other = slots; other < s; other++)
            if (is_given(other) && other->option->target == option->target)
                return cli_usage_error(err, "--%s and --%s exclude each other", other->option->name,
                                       option->name);
        if (!option->value && refuse_value(option, argv, err) != HUBTAIL_OK)
            return HUBTAIL_EINVAL;
        const char *expected = option->parse(option, s->text);
        if (expected)
            return cli_usage_error(err, "--%s takes %s, not '%s'", option->name, expected, s->text);
    }
    return HUBTAIL_OK;
}

hubtail_status cli_parse(char **argv, const cli_option *const *tables, const cli_help *help,
                         cli_arguments *arguments, hubtail_error *err)
{
    g_autoptr(GArray) array = make_slots(tables);
    slot *slots = (slot *)(void *)array->data;
    gboolean wants_help = FALSE;
    g_autoptr(GOptionContext) context = make_context(slots, help);
    add_entry(context,
              (GOptionEntry){"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help"});
    add_entry(context, (GOptionEntry){G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                      &arguments->operands});

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error))
        return cli_usage_error(err, "%c%s", g_ascii_tolower(*error->message), error->message + 1);
    arguments->texts = g_new(char *, array->len);
    arguments->names = g_new(const char *, array->len);
    for (const slot *s = slots; s->option; s++) {
        arguments->names[arguments->num_texts] = s->option->name;
        arguments->texts[arguments->num_texts++] = s->text;
    }
    if (!wants_help)
        return store(slots, argv, err);
    arguments->help = g_option_context_get_help(context, TRUE, NULL);
    return HUBTAIL_OK;
}

bool cli_given(const cli_arguments *arguments, const char *name)
{
    for (size_t i = 0; i < arguments->num_texts; i++)
        if (arguments->texts[i] && strcmp(arguments->names[i], name) == 0)
            return true;
    return false;
}

void cli_arguments_free(cli_arguments *arguments)
{
    for (size_t i = 0; i < arguments->num_texts; i++)
        g_free(arguments->texts[i]);
    g_free(arguments->texts);
    g_free((void *)arguments->names);
    g_free(arguments->help);
    g_strfreev(arguments->operands);
}
