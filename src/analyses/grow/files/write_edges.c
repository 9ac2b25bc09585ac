/* The sink that writes a growing network. Blocks are formatted and compressed in parallel, so the
 * ordered stage is one system call a block. */
#include "analyses/grow/files/write_edges.h"

#include <stdlib.h>

#include "analyses/grow/degrees.h"
#include "analyses/grow/model.h"
#include "core/error.h"
#include "core/parallel.h"
#include "io/values/format_number.h"
#include "io/write/output.h"
#include "io/write/parallel_writer.h"
#include "render/json_path.h"

enum { NODE_LIST_BYTES = 1 << 18 };

typedef struct {
    hubtail_grow_options options; /* settled */
    const hubtail_edge_syntax *syntax;
    hubtail_piece_file file;
    hubtail_piece *pieces; /* by worker */
    hubtail_piece frame;   /* for what surrounds the edges */
    uint64_t written;
} edge_writer;

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to write the edges");
}

static hubtail_status write_frame(edge_writer *w, const char *text, size_t size, hubtail_error *err)
{
    hubtail_status status = hubtail_piece_pack(&w->frame, &w->file, text, size, err);
    return status == HUBTAIL_OK ? hubtail_piece_write(&w->frame, &w->file, err) : status;
}

static hubtail_status list_nodes(edge_writer *w, const hubtail_run *run, hubtail_error *err)
{
    const char *before = w->syntax->before_node, *after = w->syntax->after_node;
    char *text = malloc(NODE_LIST_BYTES + strlen(before) + HUBTAIL_NUMBER_BYTES + strlen(after));
    if (!text)
        return no_memory(err);
    hubtail_progress progress = {.run = run, .stage = "listing nodes", .total = w->options.nodes};
    hubtail_status status = HUBTAIL_OK;
    for (uint64_t node = 0; node < w->options.nodes && status == HUBTAIL_OK;) {
        char *end = text;
        while (node < w->options.nodes && end < text + NODE_LIST_BYTES)
            end = stpcpy(hubtail_format_count(stpcpy(end, before), node++), after);
        status = write_frame(w, text, (size_t)(end - text), err);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&progress, node, err);
    }
    free(text);
    return status;
}

static hubtail_status write_head(edge_writer *w, const hubtail_run *run, hubtail_error *err)
{
    uint64_t edges = 0, failures = hubtail_tree_failures();
    hubtail_status status =
        w->syntax->counted ? hubtail_grow_count(&w->options, run, &edges, err) : HUBTAIL_OK;
    if (status != HUBTAIL_OK)
        return status;
    g_autoptr(GString) text = g_string_new(NULL);
    w->syntax->head(text, &w->options, edges);
    status = failures == hubtail_tree_failures() ? write_frame(w, text->str, text->len, err)
                                                 : no_memory(err);
    return status == HUBTAIL_OK && w->syntax->before_node ? list_nodes(w, run, err) : status;
}

static hubtail_status prepare(void *user, const hubtail_edge_block *block, hubtail_error *err)
{
    edge_writer *w = user;
    hubtail_piece *piece = &w->pieces[block->worker];
    const hubtail_line_style *line = &w->syntax->line;
    size_t id_bytes = hubtail_binary_id_bytes(&w->options), size = 2 * block->count * id_bytes;
    if (!line->between && id_bytes == sizeof *block->ends)
        return hubtail_piece_pack(piece, &w->file, block->ends, size, err);
    size_t room = line->between ? hubtail_edge_text_bytes(line, block->count) : size;
    void *bytes = hubtail_piece_room(piece, room);
    if (!bytes)
        return no_memory(err);
    if (line->between)
        size = (size_t)(hubtail_format_edges(bytes, line, &w->options, block) - (char *)bytes);
    else
        hubtail_narrow_ids(block->ends, 2 * block->count, bytes);
    return hubtail_piece_pack(piece, &w->file, bytes, size, err);
}

static hubtail_status receive(void *user, const hubtail_edge_block *block, hubtail_error *err)
{
    edge_writer *w = user;
    w->written += block->count;
    return hubtail_piece_write(&w->pieces[block->worker], &w->file, err);
}

static hubtail_status write_all(edge_writer *w, const hubtail_run *run, hubtail_histogram **degrees,
                                hubtail_error *err)
{
    const hubtail_edge_syntax *syntax = w->syntax;
    hubtail_status status = hubtail_grow_check_work(&w->options, degrees, err);
    if (status == HUBTAIL_OK)
        status = hubtail_output_flush(w->file.output, err);
    if (status == HUBTAIL_OK)
        status = write_head(w, run, err);
    const hubtail_edge_sink sink = {prepare, receive, w};
    if (status == HUBTAIL_OK)
        status = degrees ? hubtail_grow_counting(&w->options, &sink, run, degrees, err)
                         : hubtail_grow(&w->options, &sink, run, err);
    if (status == HUBTAIL_OK && syntax->foot)
        status = write_frame(w, syntax->foot, strlen(syntax->foot), err);
    return status == HUBTAIL_OK ? hubtail_piece_file_end(&w->file, err) : status;
}

hubtail_status hubtail_write_edges(const hubtail_grow_options *options, hubtail_edge_file file,
                                   hubtail_output *output, const hubtail_run *run, uint64_t *edges,
                                   hubtail_histogram **degrees, hubtail_error *err)
{
    if ((unsigned)file.format >= HUBTAIL_NUM_EDGE_FORMATS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "unknown format of edges");
    edge_writer w = {
        .syntax = &HUBTAIL_EDGE_SYNTAX[file.format],
        .file = {.output = output, .gzip = file.gzip || hubtail_output_is_gzip(output)}};
    hubtail_status status = hubtail_grow_settle(options, run, &w.options, err);
    if (status != HUBTAIL_OK)
        return status;
    if (w.syntax->before_node && w.options.shards > 1)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the format %s lists every node, so it cannot be sharded",
                            w.syntax->name);
    unsigned workers = hubtail_num_threads(run);
    w.pieces = calloc(workers, sizeof *w.pieces);
    if (!w.pieces)
        return no_memory(err);
    hubtail_histogram *counted = NULL;
    status = write_all(&w, run, degrees ? &counted : NULL, err);
    if (status == HUBTAIL_OK)
        *edges = w.written;
    if (status == HUBTAIL_OK && degrees)
        *degrees = counted;
    else
        hubtail_histogram_free(counted);
    for (unsigned i = 0; i < workers; i++)
        hubtail_piece_release(&w.pieces[i]);
    free(w.pieces);
    hubtail_piece_release(&w.frame);
    return status;
}
