/* A parent that is never a child becomes a root. That is wrong if it is a listed case under another
 * spelling, which cuts a tree, or is a word for no case, which joins several. */
#include <glib.h>

#include "analyses/cascade/read/links.h"
#include "io/values/odd_ids.h"

enum { LEAST_AMONG_PAIRS = 5, LEAST_CHILDREN = 3 };

static bool is_unlisted(const hubtail_links *links, uint32_t node)
{
    return node != HUBTAIL_NO_NODE && links->parents[node] == HUBTAIL_NO_ROW;
}

/* Where roots have rows of their own, every case has one. If then no parent has, the two columns
 * write their ids in different ways. Among pairs, a few may be the first cases of families. */
static hubtail_status check_any_match(const hubtail_links *links, size_t unlisted,
                                      hubtail_error *err)
{
    size_t example = links->rows, roots = 0;
    for (size_t row = 0; row < links->rows; row++) {
        uint32_t parent = links->ends[2 * row], child = links->ends[2 * row + 1];
        if (child == HUBTAIL_NO_NODE)
            continue;
        if (parent != HUBTAIL_NO_NODE && !is_unlisted(links, parent))
            return HUBTAIL_OK;
        roots += parent == HUBTAIL_NO_NODE;
        example = parent == HUBTAIL_NO_NODE ? example : MIN(example, row);
    }
    if (example == links->rows ||
        (links->found->one_row_a_case ? unlisted < 2 : !roots || unlisted < LEAST_AMONG_PAIRS))
        return HUBTAIL_OK;
    return hubtail_table_fail(links->table, hubtail_links_line(links, example), err,
                              "no parent is a listed case: \"%s\", for one, is not among ids such "
                              "as \"%s\"; write both the same way, name the right column with "
                              "--parent, or give --anyway if no parent has a row",
                              hubtail_links_name(links, links->ends[2 * example]).text,
                              hubtail_links_name(links, links->ends[2 * example + 1]).text);
}

/* In lower case, without punctuation or leading zeros, but with its numbers kept apart. */
static hubtail_excerpt bare_name(const hubtail_links *links, uint32_t node)
{
    const hubtail_excerpt name = hubtail_links_name(links, node);
    hubtail_excerpt bare = {""};
    char *out = bare.text;
    bool in_number = false;
    bool cut_short = g_str_has_suffix(name.text, "...");
    for (const char *c = name.text; *c && !cut_short; c++) {
        bool digit = g_ascii_isdigit(*c);
        if (*c == '0' && !in_number && g_ascii_isdigit(c[1]))
            continue;
        if (digit && !in_number && out > bare.text && g_ascii_isdigit(out[-1]))
            *out++ = ' ';
        if (g_ascii_isalnum(*c) || *c & 0x80 || (*c == '-' && c == name.text))
            *out++ = g_ascii_tolower(*c);
        in_number = digit;
    }
    return bare;
}

static hubtail_status check_spellings(const hubtail_links *links, size_t nodes, hubtail_error *err)
{
    g_autoptr(GHashTable) parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (uint32_t node = 0; node < nodes; node++)
        if (is_unlisted(links, node))
            g_hash_table_insert(parents, g_strdup(bare_name(links, node).text),
                                g_strdup(hubtail_links_name(links, node).text));
    g_hash_table_remove(parents, "");
    for (uint32_t node = 0; node < nodes; node++) {
        const char *twin = is_unlisted(links, node)
                               ? NULL
                               : g_hash_table_lookup(parents, bare_name(links, node).text);
        if (twin && strcmp(twin, hubtail_links_name(links, node).text) != 0)
            return hubtail_table_fail(links->table, 0, err,
                                      "the parent \"%s\" has no row, and may be the case \"%s\"; "
                                      "write both the same way, or give --anyway if they are two",
                                      twin, hubtail_links_name(links, node).text);
    }
    return HUBTAIL_OK;
}

static bool has_digit(const hubtail_links *links, uint32_t node)
{
    return strpbrk(hubtail_links_name(links, node).text, "0123456789");
}

/* Such as "under investigation", among ids such as "P17". One first case may have such a name. */
static hubtail_status check_words(const hubtail_links *links, hubtail_error *err)
{
    const size_t rows = MIN(links->rows, HUBTAIL_IDS_SEARCHED);
    uint8_t children[2 * HUBTAIL_IDS_SEARCHED] = {0};
    for (size_t row = 0; row < rows; row++) {
        uint32_t parent = links->ends[2 * row], child = links->ends[2 * row + 1];
        if (parent >= sizeof children || child == HUBTAIL_NO_NODE || !is_unlisted(links, parent) ||
            children[parent] == LEAST_CHILDREN || ++children[parent] < LEAST_CHILDREN)
            continue;
        hubtail_excerpt name = hubtail_links_name(links, parent);
        if (hubtail_says_unknown(hubtail_id_of_text(name.text)) ||
            (!has_digit(links, parent) && has_digit(links, child) &&
             strcmp(name.text, links->info->doubtful_root) != 0))
            return hubtail_table_fail(links->table, hubtail_links_line(links, row), err,
                                      "the parent \"%s\" has no row, and may stand for none; give "
                                      "it to --no-parent, or give --anyway if it is a case",
                                      name.text);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_links_check_unlisted(const hubtail_links *links, hubtail_error *err)
{
    size_t unlisted = 0;
    for (uint32_t node = 0; node < links->nodes; node++)
        unlisted += is_unlisted(links, node);
    if (!unlisted || links->options->dialect.anyway)
        return HUBTAIL_OK;
    hubtail_status status = check_any_match(links, unlisted, err);
    if (status != HUBTAIL_OK || links->labels->cases.largest < UINT64_MAX)
        return status;
    status = check_spellings(links, MIN(links->nodes, HUBTAIL_IDS_SEARCHED / 4), err);
    return status == HUBTAIL_OK && !links->options->no_parent ? check_words(links, err) : status;
}
