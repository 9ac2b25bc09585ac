#include "io/stream/source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/stream/file_signature.h"

enum { MAX_PACKINGS = 4 };

struct hubtail_source {
    hubtail_origin origin;
    hubtail_dialect dialect;
    hubtail_layer *top;
    const hubtail_run *run;
    bool started, in_archive, is_workbook;
};

typedef struct {
    hubtail_layer layer;
    int descriptor;
} file_layer;

static hubtail_status read_file(hubtail_layer *layer, char *block, size_t *size, hubtail_error *err)
{
    hubtail_origin *origin = layer->origin;
    hubtail_status status = HUBTAIL_OK;
    while (*size < HUBTAIL_SOURCE_BLOCK && !layer->ended && status == HUBTAIL_OK) {
        ssize_t got =
            read(((file_layer *)layer)->descriptor, block + *size, HUBTAIL_SOURCE_BLOCK - *size);
        if (got < 0 && errno != EINTR)
            return hubtail_fail(err, HUBTAIL_EIO, "cannot read %s: %s", origin->name,
                                strerror(errno));
        if (got < 0) /* the signal may be a request to cancel, so ask now */
            origin->progress.next_report = 0;
        layer->ended = got == 0;
        *size += MAX(got, 0);
        origin->position += MAX(got, 0);
        status = hubtail_progress_report(&origin->progress, origin->position, err);
    }
    return status;
}

static void close_file(hubtail_layer *layer)
{
    close(((file_layer *)layer)->descriptor);
}

static hubtail_status push_file(hubtail_source *s, const char *path, hubtail_error *err)
{
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return hubtail_fail(err, HUBTAIL_EIO, "cannot open %s: %s", s->origin.name,
                            strerror(errno));
    file_layer *file = hubtail_layer_push(&s->top, sizeof *file, &s->origin);
    if (!file) {
        close(descriptor);
        return hubtail_layer_no_memory(&s->origin, err);
    }
    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode))
        s->origin.progress.total = facts.st_size;
    file->descriptor = descriptor;
    file->layer.read = read_file;
    file->layer.clear = close_file;
    return HUBTAIL_OK;
}

hubtail_status hubtail_source_open(const char *path, const char *name,
                                   const hubtail_dialect *dialect, const hubtail_run *run,
                                   hubtail_source **source, hubtail_error *err)
{
    hubtail_source *s = calloc(1, sizeof *s);
    if (!s)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read %s", name);
    s->origin = (hubtail_origin){name, .progress = {.run = run, .stage = "reading"}};
    s->dialect = *dialect;
    s->run = run;
    hubtail_status status = push_file(s, path, err);
    if (status == HUBTAIL_OK)
        *source = s;
    else
        hubtail_source_close(s);
    return status;
}

/* The member is that of the outermost archive. */
static hubtail_status unpack(hubtail_source *s, hubtail_error *err)
{
    const char *name = s->origin.name;
    for (int depth = 0; !s->is_workbook; depth++) {
        hubtail_status status = hubtail_layer_peek(s->top, err);
        if (status != HUBTAIL_OK)
            return status;
        hubtail_packing packing = hubtail_packing_of(s->top);
        s->is_workbook = packing == HUBTAIL_WORKBOOK;
        if ((!packing || s->is_workbook) && s->dialect.member)
            return hubtail_fail(err, HUBTAIL_EINVAL,
                                "--member is for a zip or tar archive, and %s is neither", name);
        if (!packing)
            return HUBTAIL_OK;
        if (depth == MAX_PACKINGS)
            return hubtail_fail(
                err, HUBTAIL_ELIMIT,
                "%s is packed more than the limit of %d times over; unpack it first", name,
                MAX_PACKINGS);
        status = packing == HUBTAIL_GZIP ? hubtail_push_gzip(&s->top, err)
                                         : hubtail_push_archive(&s->top, packing, &s->dialect, err);
        if (status != HUBTAIL_OK)
            return status;
        s->in_archive |= packing >= HUBTAIL_ZIP;
        s->dialect.member = s->in_archive ? NULL : s->dialect.member;
    }
    return HUBTAIL_OK;
}

static hubtail_status decode(hubtail_source *s, hubtail_error *err)
{
    const char *marked = hubtail_marked_encoding(s->top),
               *encoding = marked ? marked : s->dialect.encoding;
    if (g_strcmp0(marked, "UTF-8") == 0) {
        s->top->num_ahead -= 3;
        memmove(s->top->ahead, s->top->ahead + 3, s->top->num_ahead + 1);
        return HUBTAIL_OK;
    }
    return encoding ? hubtail_push_text(&s->top, encoding, err) : HUBTAIL_OK;
}

static hubtail_status start(hubtail_source *s, hubtail_error *err)
{
    if (s->started)
        return HUBTAIL_OK;
    s->started = true;
    hubtail_status status = unpack(s, err);
    if (status != HUBTAIL_OK || s->is_workbook)
        return status;
    status = hubtail_refuse_binary(s->top, err);
    if (status == HUBTAIL_OK && s->dialect.sheet)
        return hubtail_fail(err, HUBTAIL_EINVAL, "--sheet is for a workbook, and %s is not one",
                            s->origin.name);
    return status == HUBTAIL_OK ? decode(s, err) : status;
}

hubtail_status hubtail_source_peek(hubtail_source *s, const char **text, hubtail_error *err)
{
    hubtail_status status = start(s, err);
    *text = s->top->ahead;
    return status == HUBTAIL_OK ? hubtail_layer_peek(s->top, err) : status;
}

hubtail_status hubtail_source_read(hubtail_source *s, char *block, size_t *size, hubtail_error *err)
{
    hubtail_status status = start(s, err);
    return status == HUBTAIL_OK ? hubtail_layer_read(s->top, block, size, err) : status;
}

hubtail_status hubtail_source_charge(hubtail_source *source, size_t bytes, hubtail_error *err)
{
    return hubtail_layer_count(source->top, bytes, err);
}

void hubtail_source_mute(hubtail_source *source, bool muted)
{
    source->origin.progress.run = muted ? NULL : source->run;
}

bool hubtail_source_report(const hubtail_source *source)
{
    const hubtail_run *run = source->run;
    const hubtail_origin *origin = &source->origin;
    return !run || !run->progress ||
           run->progress(run->user, origin->progress.stage, origin->position,
                         origin->progress.total);
}

uint64_t hubtail_source_shared_bytes(const hubtail_source *source)
{
    return source->in_archive ? 0 : source->origin.progress.total;
}

bool hubtail_source_is_workbook(const hubtail_source *source)
{
    return source->is_workbook;
}

bool hubtail_source_ended(const hubtail_source *source)
{
    return hubtail_layer_ended(source->top);
}

void hubtail_source_close(hubtail_source *source)
{
    if (source)
        hubtail_layer_free(source->top);
    free(source);
}
