/* GLib splits the command line and lays out the help. Every value reaches us as the bytes typed,
 * since GLib's own conversions refuse 1e6 as a count and, outside a UTF-8 locale, any accent. */
#include "arguments.h"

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

char *cli_version(void)
{
    return g_strdup_printf("hubtail %s\n", hubtail_version());
}

/* An option or its opposite. */
typedef struct {
    const char *name, *value; /* the second is NULL if it takes none */
    char letter;
    char *help;
    gboolean present;
    char *text;
} slot;

static void clear_slot(void *each)
{
    g_free(((slot *)each)->help);
    g_free(((slot *)each)->text);
}

/* A longer list of words follows the help, as it would push every option's help to the right. */
enum { WIDEST_WORDS = 24 };

static slot slot_of(const hubtail_option *option)
{
    const char *value = option->value ? option->value : option->words;
    const char *usual = option->initial ? option->initial : option->otherwise;
    GString *help = g_string_new(option->help);
    if (value && strlen(value) > WIDEST_WORDS) {
        g_string_append_printf(help, ": %s", value);
        value = "WORD";
    }
    if (usual)
        g_string_append_printf(help, " (default: %s)", usual);
    return (slot){.name = option->name,
                  .value = value,
                  .letter = option->letter,
                  .help = g_string_free(help, FALSE)};
}

static GArray *make_slots(const hubtail_analysis *analysis)
{
    GArray *slots = g_array_new(TRUE, TRUE, sizeof(slot));
    g_array_set_clear_func(slots, clear_slot);
    const hubtail_option *option;
    for (size_t i = 0; (option = hubtail_option_at(analysis, i)); i++) {
        if (option->package_only)
            continue;
        slot own = slot_of(option);
        slot opposite = {.name = option->opposite, .help = g_strdup(option->opposite_help)};
        g_array_append_val(slots, own);
        g_array_append_vals(slots, &opposite, opposite.name != NULL);
    }
    return slots;
}

static void add_entry(GOptionContext *context, const char *name, char letter, GOptionArg kind,
                      void *target, const char *help, const char *value)
{
    const GOptionEntry entries[] = {{name, letter, 0, kind, target, help, value}, {0}};
    g_option_context_add_main_entries(context, entries, NULL);
}

static GOptionContext *make_context(const hubtail_analysis *analysis, slot *slots)
{
    GOptionContext *context = g_option_context_new(analysis->operand);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_summary(context, analysis->summary);
    g_autofree char *example =
        g_strdup_printf("Figures:\n  %s\n\nExample:\n  %s\n", analysis->figures, analysis->example);
    g_option_context_set_description(context, example);
    for (slot *s = slots; s->name; s++)
        add_entry(context, s->name, s->letter, s->value ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
                  s->value ? (void *)&s->text : &s->present, s->help, s->value);
    return context;
}

/* GLib would take --directed=no for --directed. */
static const char *value_of_flag(const char *name, char **argv)
{
    g_autofree char *prefix = g_strdup_printf("--%s=", name);
    for (; *argv && strcmp(*argv, "--") != 0; argv++)
        if (g_str_has_prefix(*argv, prefix))
            return *argv + strlen(prefix);
    return NULL;
}

static hubtail_status hand_over(const slot *slots, char **operands, char **argv, hubtail_call *call,
                                hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (const slot *s = slots; s->name && status == HUBTAIL_OK; s++)
        if (s->present || s->text)
            status = hubtail_call_set(call, s->name,
                                      s->value ? s->text : value_of_flag(s->name, argv), err);
    for (; operands && *operands && status == HUBTAIL_OK; operands++)
        status = hubtail_call_add_path(call, *operands, err);
    hubtail_call_set_command_line(call, (const char *const *)argv + 1);
    return status;
}

hubtail_status cli_take_arguments(const hubtail_analysis *analysis, char **argv, hubtail_call *call,
                                  char **answer, hubtail_error *err)
{
    g_autoptr(GArray) array = make_slots(analysis);
    slot *slots = (slot *)(void *)array->data;
    gboolean version = FALSE, help = FALSE;
    g_auto(GStrv) operands = NULL;
    g_autoptr(GOptionContext) context = make_context(analysis, slots);
    add_entry(context, "version", 0, G_OPTION_ARG_NONE, &version, "Show the version", NULL);
    add_entry(context, "help", 'h', G_OPTION_ARG_NONE, &help, "Show this help", NULL);
    add_entry(context, G_OPTION_REMAINING, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error))
        return cli_usage_error(err, "%c%s", g_ascii_tolower(*error->message), error->message + 1);
    if (!help && !version)
        return hand_over(slots, operands, argv, call, err);
    *answer = help ? g_option_context_get_help(context, TRUE, NULL) : cli_version();
    return HUBTAIL_OK;
}
