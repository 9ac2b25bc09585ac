#include "analyses/attach/read/features.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define NONE HUBTAIL_NO_COLUMN
#define KNOWN_FEATURES "degree, fof, common, reciprocity, age"

/* In lower case, and without spaces, hyphens or underscores. */
static const char *const spellings[] = {
    [HUBTAIL_FEATURE_DEGREE] = " degree logdegree indegree logindegree ",
    [HUBTAIL_FEATURE_FOF] = " fof friendoffriend friendofafriend friendsoffriends ",
    [HUBTAIL_FEATURE_COMMON] = " common commonneighbours commonneighbors ",
    [HUBTAIL_FEATURE_RECIPROCITY] = " reciprocity reciprocal ",
    [HUBTAIL_FEATURE_AGE] = " age nodeage logage "};

static bool find_built_in(const char *word, hubtail_feature_kind *kind)
{
    g_autoptr(GString) folded = g_string_new(" ");
    for (; *word; word++)
        if (!strchr(" -_", *word))
            g_string_append_c(folded, g_ascii_tolower(*word));
    g_string_append_c(folded, ' ');
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (strstr(spellings[i], folded->str)) {
            *kind = i;
            return true;
        }
    return false;
}

static const char *after_prefix(const char *word, const char *prefix)
{
    size_t length = strlen(prefix);
    return g_ascii_strncasecmp(word, prefix, length) ? NULL
                                                     : word + length + strspn(word + length, " ");
}

/* The name of the column that a feature would come from. */
static const char *column_named_by(const char *word)
{
    const char *group = after_prefix(word, "same:"), *value = after_prefix(word, "value:");
    return group ? group : value ? value : word;
}

static hubtail_status split_list(hubtail_timed_input *input, hubtail_error *err)
{
    g_autofree char *list = g_utf8_make_valid(input->options.features, -1);
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    if (g_strv_length(words) - 1 >= HUBTAIL_MAX_FEATURES)
        return hubtail_fail(err, HUBTAIL_EINVAL, "--features takes from 1 to %d names, not %u",
                            HUBTAIL_MAX_FEATURES, g_strv_length(words));
    for (char **word = words; *word; word++) {
        if (!*column_named_by(g_strstrip(*word)))
            return hubtail_fail(err, HUBTAIL_EINVAL, "--features %s has an empty name", list);
        input->features[input->num_features++].name = g_strdup(*word);
    }
    return HUBTAIL_OK;
}

static hubtail_status find_feature(hubtail_feature *feature, const hubtail_table *table,
                                   size_t *column, hubtail_error *err)
{
    const char *word = feature->name, *name = column_named_by(word);
    bool built_in = find_built_in(word, &feature->kind);
    if (!table || hubtail_column_find(table, name, "the feature", 0, column, err) != HUBTAIL_OK)
        *column = NONE;
    if (built_in && *column != NONE)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the feature \"%s\" is both a measure of the network and a column of "
                            "%s; write value:%s for the column, or another spelling of the "
                            "measure, such as node_age or log_degree",
                            word, table->name, word);
    if (built_in)
        return HUBTAIL_OK;
    if (!table)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the feature \"%s\" is none of " KNOWN_FEATURES
                            ", and there is no --node-table to take it from",
                            word);
    if (*column == NONE) {
        g_autofree char *advice = g_strdup_printf(
            "the feature \"%s\" names no single one of them, and is none of " KNOWN_FEATURES, word);
        hubtail_columns_message(table, advice, err);
        return HUBTAIL_EINVAL;
    }
    feature->kind =
        after_prefix(word, "same:") ? HUBTAIL_FEATURE_SAME_GROUP : HUBTAIL_FEATURE_ATTRIBUTE;
    return HUBTAIL_OK;
}

static hubtail_status refuse_repeats(const hubtail_timed_input *input, const size_t *columns,
                                     hubtail_error *err)
{
    const hubtail_feature *features = input->features;
    for (size_t i = 0; i < input->num_features; i++)
        for (size_t j = 0; j < i; j++)
            if (features[i].kind == features[j].kind && columns[i] == columns[j])
                return hubtail_fail(err, HUBTAIL_EINVAL,
                                    "--features has one feature twice, as \"%s\" and \"%s\"",
                                    features[j].name, features[i].name);
    return HUBTAIL_OK;
}

/* An unnamed first column may be ids or only the numbers of the rows, so it is never guessed. */
static hubtail_status find_id_column(hubtail_node_table *nodes, size_t num_features,
                                     hubtail_error *err)
{
    const hubtail_table *t = nodes->table;
    size_t first = hubtail_column_other_than(t, NONE);
    hubtail_column_find(t, NULL, NULL, HUBTAIL_ROLE_CASE, &nodes->id_column, err);
    if (nodes->id_column == NONE &&
        (first == 0 || (first != NONE && hubtail_column_has_role(t, first, HUBTAIL_ROLE_LABEL))))
        nodes->id_column = first;
    bool used = nodes->entry_column != NONE;
    bool clear = nodes->id_column != NONE && nodes->id_column != nodes->entry_column;
    for (size_t i = 0; i < num_features; i++) {
        used |= nodes->columns[i] != NONE;
        clear &= nodes->columns[i] != nodes->id_column;
    }
    if (!used) {
        hubtail_columns_message(t,
                                "--features names none of them; add COLUMN for a number, or "
                                "same:COLUMN for a group, or leave out --node-table",
                                err);
        return HUBTAIL_EINVAL;
    }
    return clear
               ? HUBTAIL_OK
               : hubtail_columns_fail(t, "the nodes need a column of their own, named \"id\"", err);
}

static hubtail_status open_node_table(const hubtail_timed_input *input, const hubtail_run *run,
                                      hubtail_table **table, hubtail_error *err)
{
    if (g_strcmp0(input->path, "-") == 0 && strcmp(input->options.node_table, "-") == 0)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the edges and --node-table cannot both be standard input");
    const char *names[1 + HUBTAIL_MAX_FEATURES] = {input->options.entry};
    for (size_t i = 0; i < input->num_features; i++)
        names[1 + i] = column_named_by(input->features[i].name);
    const hubtail_dialect *edges = &input->options.dialect;
    const hubtail_table_options hints = {names,
                                         1 + input->num_features,
                                         HUBTAIL_EXPECT_SEVERAL,
                                         {.decimal = edges->decimal,
                                          .encoding = edges->encoding,
                                          .anyway = edges->anyway,
                                          .sheet = input->options.node_sheet,
                                          .frame = input->options.node_frame}};
    return hubtail_table_open(input->options.node_table, &hints, run, table, err);
}

hubtail_status hubtail_features_find(hubtail_timed_input *input, const hubtail_run *run,
                                     hubtail_node_table *nodes, hubtail_error *err)
{
    nodes->run = run;
    nodes->entry_column = NONE;
    const char *entry = input->options.entry;
    if (entry && !input->options.node_table)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "--entry names a column of --node-table, which is not given");
    hubtail_status status = input->options.features ? split_list(input, err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK && input->options.node_table)
        status = open_node_table(input, run, &nodes->table, err);
    if (status == HUBTAIL_OK && entry)
        status = hubtail_column_find(nodes->table, entry, "--entry", 0, &nodes->entry_column, err);
    for (size_t i = 0; i < input->num_features && status == HUBTAIL_OK; i++)
        status = find_feature(&input->features[i], nodes->table, &nodes->columns[i], err);
    if (status == HUBTAIL_OK)
        status = refuse_repeats(input, nodes->columns, err);
    if (status == HUBTAIL_OK && nodes->table)
        status = find_id_column(nodes, input->num_features, err);
    return status;
}

hubtail_status hubtail_read_features(hubtail_timed_input *input, const hubtail_run *run,
                                     hubtail_error *err)
{
    if (input->options.entry)
        return hubtail_fail(err, HUBTAIL_EINVAL, "entries are read only with a table of edges");
    hubtail_node_table nodes = {0};
    hubtail_node_ids ids = {0};
    hubtail_status status = hubtail_features_find(input, run, &nodes, err);
    if (status == HUBTAIL_OK && nodes.table)
        status = hubtail_ids_fill(&ids.others, 0, input->network.nodes, run, err);
    if (status == HUBTAIL_OK && nodes.table)
        status = hubtail_node_table_read(&nodes, &ids, NULL, input, err);
    hubtail_ids_clear(&ids.others);
    hubtail_table_close(nodes.table);
    return status;
}

void hubtail_features_clear(hubtail_timed_input *input)
{
    for (size_t i = 0; i < input->num_features; i++) {
        g_free((void *)input->features[i].name);
        free((void *)input->features[i].values);
    }
    input->num_features = 0;
}
