#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/error.h"
#include "core/parallel.h"

enum { BLOCK = HUBTAIL_SOURCE_BLOCK };

/* gzread() is no use here: it takes a file that is cut where a block ends for a whole one, and
 * passes over a damaged second member. */
struct hubtail_source {
    const char *name;
    int descriptor;
    hubtail_progress progress;
    uint64_t position;
    bool started, file_ended;
    z_stream gzip;
    unsigned char *packed; /* NULL unless the file is gzip */
    bool inside_member;
    GIConv from_utf16;
    char *wide; /* NULL unless the text is UTF-16 */
    size_t num_wide;
};

static hubtail_status no_memory(const char *name, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read %s", name);
}

hubtail_status hubtail_source_open(const char *path, const char *name, const hubtail_run *run,
                                   hubtail_source **source, hubtail_error *err)
{
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return hubtail_fail(err, HUBTAIL_EIO, "cannot open %s: %s", name, g_strerror(errno));
    hubtail_source *s = malloc(sizeof *s);
    if (!s) {
        close(descriptor);
        return no_memory(name, err);
    }
    struct stat facts;
    bool sized = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    *s = (hubtail_source){name, descriptor,
                          .progress = {run, "reading", .total = sized ? facts.st_size : 0}};
    *source = s;
    return HUBTAIL_OK;
}

/* Reads fewer bytes than are wanted only at the end of the file. */
static hubtail_status read_file(hubtail_source *s, void *bytes, size_t wanted, size_t *size,
                                hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (*size = 0; *size < wanted && !s->file_ended && status == HUBTAIL_OK;) {
        ssize_t got = read(s->descriptor, (char *)bytes + *size, wanted - *size);
        if (got < 0 && errno != EINTR)
            return hubtail_fail(err, HUBTAIL_EIO, "cannot read %s: %s", s->name, g_strerror(errno));
        if (got < 0) /* the signal may be a request to cancel, so ask now */
            s->progress.next_report = 0;
        s->file_ended = got == 0;
        *size += MAX(got, 0);
        s->position += MAX(got, 0);
        status = hubtail_progress_report(&s->progress, s->position, err);
    }
    return status;
}

static bool bytes_ended(const hubtail_source *s)
{
    return s->file_ended && s->gzip.avail_in == 0 && !s->inside_member;
}

static hubtail_status read_gzip(hubtail_source *s, char *bytes, size_t wanted, size_t *size,
                                hubtail_error *err)
{
    z_stream *z = &s->gzip;
    z->next_out = (unsigned char *)bytes;
    z->avail_out = wanted;
    while (z->avail_out && !bytes_ended(s)) {
        if (z->avail_in == 0 && !s->file_ended) {
            size_t got;
            hubtail_status status = read_file(s, s->packed, BLOCK, &got, err);
            if (status != HUBTAIL_OK)
                return status;
            z->next_in = s->packed;
            z->avail_in = got;
            continue;
        }
        int code = inflate(z, Z_NO_FLUSH);
        s->inside_member = code != Z_STREAM_END;
        if (code == Z_STREAM_END)
            inflateReset(z);
        else if (code == Z_MEM_ERROR)
            return no_memory(s->name, err);
        else if (code != Z_OK)
            return hubtail_fail(err, HUBTAIL_EDATA, "%s: the gzip data are %s", s->name,
                                code == Z_BUF_ERROR ? "truncated" : "corrupt");
    }
    *size = wanted - z->avail_out;
    return hubtail_progress_report(&s->progress, s->position, err);
}

static hubtail_status read_bytes(hubtail_source *s, char *bytes, size_t wanted, size_t *size,
                                 hubtail_error *err)
{
    return s->packed ? read_gzip(s, bytes, wanted, size, err)
                     : read_file(s, bytes, wanted, size, err);
}

static hubtail_status read_utf16(hubtail_source *s, char *block, size_t *size, hubtail_error *err)
{
    size_t got, room = BLOCK;
    hubtail_status status = read_bytes(s, s->wide + s->num_wide, BLOCK - s->num_wide, &got, err);
    if (status != HUBTAIL_OK)
        return status;
    s->num_wide += got;
    char *in = s->wide;
    g_iconv(s->from_utf16, &in, &s->num_wide, &block, &room);
    memmove(s->wide, in, s->num_wide);
    *size = BLOCK - room;
    if (*size == 0 && s->num_wide > 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s: the UTF-16 text is damaged", s->name);
    return HUBTAIL_OK;
}

/* These two take the first block, which has shown what the file is, and read it again as that. */
static hubtail_status start_gzip(hubtail_source *s, char *block, size_t *size, hubtail_error *err)
{
    s->packed = malloc(BLOCK);
    if (!s->packed || inflateInit2(&s->gzip, 16 + MAX_WBITS) != Z_OK)
        return no_memory(s->name, err);
    s->gzip.next_in = memcpy(s->packed, block, *size);
    s->gzip.avail_in = *size;
    return read_gzip(s, block, BLOCK, size, err);
}

static hubtail_status start_utf16(hubtail_source *s, char *block, size_t *size, hubtail_error *err)
{
    GIConv converter = g_iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return hubtail_fail(err, HUBTAIL_EIO, "%s: this system cannot convert UTF-16", s->name);
    s->from_utf16 = converter;
    s->wide = malloc(BLOCK);
    if (!s->wide)
        return no_memory(s->name, err);
    memcpy(s->wide, block, *size);
    s->num_wide = *size;
    return read_utf16(s, block, size, err);
}

static bool starts_with(const char *block, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(block, mark, strlen(mark)) == 0;
}

hubtail_status hubtail_source_read(hubtail_source *s, char *block, size_t *size, hubtail_error *err)
{
    if (s->started)
        return s->wide ? read_utf16(s, block, size, err) : read_bytes(s, block, BLOCK, size, err);
    s->started = true;
    hubtail_status status = read_file(s, block, BLOCK, size, err);
    if (status == HUBTAIL_OK && starts_with(block, *size, "\x1F\x8B"))
        status = start_gzip(s, block, size, err);
    if (status != HUBTAIL_OK)
        return status;
    if (starts_with(block, *size, "\xFF\xFE") || starts_with(block, *size, "\xFE\xFF"))
        return start_utf16(s, block, size, err);
    if (starts_with(block, *size, "\xEF\xBB\xBF")) {
        *size -= 3;
        memmove(block, block + 3, *size);
    }
    return HUBTAIL_OK;
}

bool hubtail_source_ended(const hubtail_source *source)
{
    return bytes_ended(source) && source->num_wide == 0;
}

void hubtail_source_close(hubtail_source *source)
{
    if (!source)
        return;
    if (source->from_utf16)
        g_iconv_close(source->from_utf16);
    if (source->packed)
        inflateEnd(&source->gzip);
    close(source->descriptor);
    free(source->packed);
    free(source->wide);
    free(source);
}
