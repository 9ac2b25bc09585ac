/* Nodes are numbered as they open, so the parents found so far serve as the stack. */
#include "analyses/cascade/read/newick.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "data/labels.h"
#include "io/table/columns.h"
#include "io/values/convert.h"
#include "io/values/number.h"

enum { MAX_WORD = 1 << 12 };
enum { BYTES_A_NODE = 4, BYTES_A_TREE = 56 }; /* that a forest keeps */

/* What may come next in a node, which is (children)label:length with any part left out. */
typedef enum { TREE, CHILDREN, LABEL, COLON, LENGTH, END } stage;

typedef struct {
    hubtail_table *file;
    hubtail_tree_labels *labels;
    uint32_t *parents, node;
    size_t nodes, capacity, labels_capacity;
    stage next;
    uint64_t line, tree_line, inside_line;
    enum { BETWEEN, WORD, QUOTED, AFTER_QUOTE, COMMENT, REMARK } inside;
    uint64_t brackets; /* that are open in a comment */
    char quote, previous;
    size_t length;
    char word[MAX_WORD + 8], root_label[MAX_WORD + 1];
    char block[HUBTAIL_SOURCE_BLOCK];
} newick_reader;

static hubtail_status no_memory(const hubtail_table *file, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the trees of %s", file->name);
}

static hubtail_status open_node(newick_reader *r, uint32_t parent, hubtail_error *err)
{
    if (r->nodes == HUBTAIL_MAX_NODES)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "%s has more than %d cases", r->file->name,
                            HUBTAIL_MAX_NODES);
    if (r->nodes == r->capacity &&
        !hubtail_reserve(&r->parents, &r->capacity, r->nodes + 1, sizeof *r->parents))
        return no_memory(r->file, err);
    r->node = r->nodes++;
    r->parents[r->node] = parent;
    r->next = CHILDREN;
    return HUBTAIL_OK;
}

static hubtail_status open_tree(newick_reader *r, hubtail_error *err)
{
    r->tree_line = r->line;
    r->root_label[0] = '\0';
    return open_node(r, HUBTAIL_NO_PARENT, err);
}

static hubtail_status close_tree(newick_reader *r, hubtail_error *err)
{
    hubtail_tree_labels *labels = r->labels;
    if (!hubtail_reserve(&labels->of, &r->labels_capacity, labels->count + 1, sizeof *labels->of))
        return no_memory(r->file, err);
    hubtail_id id = hubtail_id_of_text(r->root_label);
    if (id.kind == HUBTAIL_ID_MISSING)
        id = (hubtail_id){.kind = HUBTAIL_ID_SHORT_TEXT};
    r->next = TREE;
    return hubtail_ids_number(&labels->cases, &id, 1, &labels->of[labels->count++].root, err);
}

static hubtail_status take_word(newick_reader *r, hubtail_error *err)
{
    hubtail_cell word = {.text = r->word, .length = r->length};
    double length;
    r->inside = BETWEEN;
    if (r->next == LENGTH) {
        r->next = END;
        if (hubtail_parse_decimal(word, '.', &length) || hubtail_cell_is_missing(word))
            return HUBTAIL_OK;
        return hubtail_table_fail(
            r->file, r->inside_line, err,
            "\"%s\" is not a branch length; put a label with a colon in quotes",
            hubtail_cell_excerpt(word).text);
    }
    if (r->next > LABEL)
        return hubtail_table_fail(
            r->file, r->inside_line, err,
            "\"%s\" is out of place; put a comma or a semicolon before it, or "
            "a label with spaces in quotes",
            hubtail_cell_excerpt(word).text);
    r->next = COLON;
    if (r->parents[r->node] == HUBTAIL_NO_PARENT)
        *(char *)mempcpy(r->root_label, r->word, r->length) = '\0';
    return HUBTAIL_OK;
}

static hubtail_status take_mark(newick_reader *r, char mark, hubtail_error *err)
{
    uint32_t parent = r->parents[r->node];
    bool root = parent == HUBTAIL_NO_PARENT;
    const char *fault = NULL;
    if (mark == '(' && r->next != CHILDREN)
        fault = root ? "needs a semicolon before it" : "needs a comma before it";
    else if (mark == ':' && r->next > COLON)
        fault = "starts a second branch length";
    else if (root && (mark == ',' || mark == ')'))
        fault = "is outside any \"(\"";
    else if (mark == ';' && (!root || r->next == CHILDREN))
        fault = root ? "ends an empty tree" : "ends a tree in which a \"(\" is still open";
    else if (mark == ']')
        fault = "closes no comment";
    if (fault)
        return hubtail_table_fail(r->file, r->line, err, "this \"%c\" %s", mark, fault);
    if (mark == '(' || mark == ',')
        return open_node(r, mark == '(' ? r->node : parent, err);
    if (mark == ';')
        return close_tree(r, err);
    r->node = mark == ')' ? parent : r->node;
    r->next = mark == ')' ? LABEL : LENGTH;
    return HUBTAIL_OK;
}

static hubtail_status append(newick_reader *r, char c, hubtail_error *err)
{
    if (r->length == MAX_WORD)
        return hubtail_table_refuse(
            r->file, r->inside_line, err,
            "a quote is not closed, or a label is longer than the limit of %d bytes", MAX_WORD);
    r->word[r->length++] = c;
    return HUBTAIL_OK;
}

static bool is_mark(char c)
{
    return c == '(' || c == ')' || c == ',' || c == ':' || c == ';' || c == ']';
}

static hubtail_status take_between(newick_reader *r, char c, hubtail_error *err)
{
    if (g_ascii_isspace(c))
        return HUBTAIL_OK;
    r->inside_line = r->line;
    if (c == '[' || (c == '#' && r->next == TREE)) {
        r->inside = c == '[' ? COMMENT : REMARK;
        r->brackets = 1;
        return HUBTAIL_OK;
    }
    hubtail_status status = r->next == TREE ? open_tree(r, err) : HUBTAIL_OK;
    if (status != HUBTAIL_OK || is_mark(c))
        return status == HUBTAIL_OK ? take_mark(r, c, err) : status;
    r->inside = c == '\'' || c == '"' ? QUOTED : WORD;
    r->quote = r->word[0] = c;
    r->length = r->inside == WORD;
    return HUBTAIL_OK;
}

static hubtail_status take(newick_reader *r, char c, hubtail_error *err)
{
    if (r->inside == BETWEEN)
        return take_between(r, c, err);
    if (r->inside == COMMENT || r->inside == REMARK) {
        r->brackets += (c == '[') - (c == ']');
        if (r->inside == COMMENT ? !r->brackets : hubtail_is_line_end(c))
            r->inside = BETWEEN;
        return HUBTAIL_OK;
    }
    if (r->inside != WORD && c == r->quote) { /* two stand for one */
        r->inside = r->inside == QUOTED ? AFTER_QUOTE : QUOTED;
        return r->inside == QUOTED ? append(r, c, err) : HUBTAIL_OK;
    }
    if (r->inside == QUOTED ||
        (r->inside == WORD && !is_mark(c) && c != '[' && !g_ascii_isspace(c)))
        return append(r, c, err);
    hubtail_status status = take_word(r, err);
    return status == HUBTAIL_OK ? take_between(r, c, err) : status;
}

/* One byte of text may be a node, and two a tree, so their memory counts as unpacked too. */
static hubtail_status take_block(newick_reader *r, hubtail_error *err)
{
    size_t size, nodes = r->nodes, trees = r->labels->count;
    hubtail_status status = hubtail_source_read(r->file->source, r->block, &size, err);
    for (size_t i = 0; status == HUBTAIL_OK && i < size; i++) {
        char c = r->block[i];
        status = c ? take(r, c, err)
                   : hubtail_table_fail(r->file, r->line, err, "a zero byte: the file is damaged");
        r->line += c == '\r' || (c == '\n' && r->previous != '\r');
        r->previous = c;
    }
    size_t bytes = (r->nodes - nodes) * BYTES_A_NODE + (r->labels->count - trees) * BYTES_A_TREE;
    return status == HUBTAIL_OK ? hubtail_source_charge(r->file->source, bytes, err) : status;
}

static hubtail_status read_trees(newick_reader *r, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    while (status == HUBTAIL_OK && !hubtail_source_ended(r->file->source))
        status = take_block(r, err);
    if (status != HUBTAIL_OK)
        return status;
    if (r->inside == QUOTED || r->inside == COMMENT)
        return hubtail_table_fail(r->file, r->inside_line, err,
                                  "a %s opens here and is never closed",
                                  r->inside == QUOTED ? "quote" : "comment");
    if (r->next != TREE)
        return hubtail_table_fail(r->file, r->tree_line, err,
                                  "the tree that starts here has no semicolon at its end; the file "
                                  "may be cut short");
    return HUBTAIL_OK;
}

static hubtail_status refuse_options(const hubtail_table *file,
                                     const hubtail_cascade_read_options *o, hubtail_error *err)
{
    if (o->kind > HUBTAIL_CASCADE_TREES || o->parent || o->child || o->tree || o->column ||
        o->count || o->index_cases || o->no_parent || o->end || o->ongoing || o->detection_column ||
        (o->onset && !hubtail_column_declined(o->onset)))
        return hubtail_fail(
            err, HUBTAIL_EINVAL,
            "%s holds Newick trees, so it takes no column, no --no-parent, no --end and no "
            "--as but trees",
            file->name);
    return HUBTAIL_OK;
}

hubtail_status hubtail_newick_read(hubtail_table *file, const hubtail_run *run,
                                   hubtail_cascade_input *input, hubtail_error *err)
{
    input->labels = calloc(1, sizeof *input->labels);
    newick_reader *r = input->labels ? calloc(1, sizeof *r) : NULL;
    if (!r)
        return no_memory(file, err);
    r->file = file;
    r->labels = input->labels;
    r->line = 1;
    hubtail_forest *forest = NULL;
    hubtail_status status = refuse_options(file, &input->options, err);
    if (status == HUBTAIL_OK)
        status = read_trees(r, err);
    if (status == HUBTAIL_OK)
        status =
            hubtail_forest_new(r->parents, r->nodes, input->options.unlinked, run, &forest, err);
    free(r->parents);
    free(r);
    return status == HUBTAIL_OK ? hubtail_cascades_from_forest(forest, run, &input->cascades, err)
                                : status;
}
