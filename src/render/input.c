#include "render/input.h"

void hubtail_describe_direction(json_t *tree, hubtail_direction direction)
{
    hubtail_put(tree, "options.directed",
                direction == HUBTAIL_DIRECTION_AUTO ? json_null()
                                                    : json_boolean(direction == HUBTAIL_DIRECTED));
}

void hubtail_describe_modes(json_t *tree, hubtail_modes modes)
{
    hubtail_put(tree, "options.bipartite",
                modes ? json_boolean(modes == HUBTAIL_TWO_MODES) : json_null());
}

void hubtail_describe_bipartite(json_t *input, hubtail_bipartite_by by)
{
    static const char *const reasons[] = {NULL, "option", "format", "names", "ids"};
    hubtail_put_flag(input, "bipartite", by);
    hubtail_put_string(input, "bipartite_by", reasons[by]);
}

const char *hubtail_bipartite_sentence(const json_t *input)
{
#define TWO_KINDS " Sources and targets are two kinds of node"
    return !hubtail_has(input, "bipartite")             ? ""
           : hubtail_is(input, "bipartite_by", "names") ? TWO_KINDS ", by the columns' names."
           : hubtail_is(input, "bipartite_by", "ids")   ? TWO_KINDS
               ", since no id is in both columns."
                                                      : TWO_KINDS ".";
}

void hubtail_describe_dialect(json_t *tree, const hubtail_dialect *dialect)
{
    static const char *const marks[] = {NULL, "point", "comma"};
    hubtail_header header = dialect->header;
    hubtail_put(tree, "options.header",
                header == HUBTAIL_HEADER_AUTO ? json_null()
                                              : json_boolean(header == HUBTAIL_HEADER));
    hubtail_put_string(tree, "options.decimal", marks[dialect->decimal]);
    hubtail_put_string(tree, "options.encoding", dialect->encoding);
    hubtail_put_string(tree, "options.member", dialect->member);
    /* These appear only when set, since a survey's journal is keyed by the whole tree. */
    const char *const later[][2] = {{"options.separator", dialect->separator},
                                    {"options.sheet", dialect->sheet},
                                    {"options.no_node", dialect->no_node}};
    for (size_t i = 0; i < sizeof later / sizeof *later; i++)
        if (later[i][1])
            hubtail_put_string(tree, later[i][0], later[i][1]);
    if (dialect->anyway)
        hubtail_put_flag(tree, "options.anyway", true);
}

void hubtail_describe_columns(json_t *input, const char *const *roles,
                              const hubtail_column_used *columns, size_t n)
{
    json_t *all = hubtail_put(input, "columns", json_object());
    for (size_t i = 0; i < n; i++) {
        if (!columns[i].number)
            continue;
        json_t *column = hubtail_put(all, roles[i], json_object());
        hubtail_put_count(column, "number", columns[i].number);
        hubtail_put_string(column, "name", *columns[i].name ? columns[i].name : NULL);
    }
}

static void say_columns(GString *text, json_t *columns)
{
    const char *role;
    json_t *column;
    size_t left = json_object_size(columns);
    if (left)
        g_string_append(text, " Read");
    json_object_foreach(columns, role, column)
    {
        g_autofree char *words = g_strdelimit(g_strdup(role), "_", ' ');
        g_string_append_printf(text, " the %s from", words);
        hubtail_say(text, column, hubtail_has(column, "name") ? "\"{name}\"" : "column {number}");
        left--;
        g_string_append(text, left > 1 ? "," : left ? " and" : ".");
    }
}

void hubtail_print_input(hubtail_page *page, const json_t *input, const json_t *values,
                         const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (hubtail_has(input, "file"))
        hubtail_say(text, input, hubtail_is(input, "file", "-") ? "Standard input:" : "{file}:");
    hubtail_say(text, values, pattern);
    say_columns(text, hubtail_get(input, "columns"));
    json_t *said = json_object(); /* so that braces in users' names stay as they are */
    hubtail_put_string(said, "text", text->str);
    hubtail_print_paragraph(page, said, "{text}");
    json_decref(said);
}
