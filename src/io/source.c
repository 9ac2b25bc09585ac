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

struct hubtail_source {
    const char *name;
    gzFile file;
    hubtail_progress progress;
    bool started;
    GIConv from_utf16; /* or NULL */
    size_t num_waiting;
    char waiting[HUBTAIL_SOURCE_BLOCK + 4]; /* UTF-16 that is read but not converted */
};

hubtail_status hubtail_source_open(const char *path, const char *name, const hubtail_run *run,
                                   hubtail_source **source, hubtail_error *err)
{
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return hubtail_fail(err, HUBTAIL_EIO, "cannot open %s: %s", name, g_strerror(errno));
    hubtail_source *s = malloc(sizeof *s);
    gzFile file = s ? gzdopen(descriptor, "rb") : NULL;
    if (!file) {
        free(s);
        close(descriptor);
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read %s", name);
    }
    struct stat facts;
    bool sized = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    memset(s, 0, offsetof(hubtail_source, waiting));
    s->name = name;
    s->file = file;
    s->progress = (hubtail_progress){run, "reading", .total = sized ? facts.st_size : 0};
    *source = s;
    return HUBTAIL_OK;
}

static hubtail_status read_bytes(hubtail_source *s, char *bytes, size_t wanted, size_t *size,
                                 hubtail_error *err)
{
    int got = gzread(s->file, bytes, wanted), cause = errno, code;
    gzerror(s->file, &code);
    if (code == Z_ERRNO)
        return hubtail_fail(err, HUBTAIL_EIO, "cannot read %s: %s", s->name, g_strerror(cause));
    if (code == Z_MEM_ERROR)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read %s", s->name);
    if (code != Z_OK)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s: the gzip data are %s", s->name,
                            code == Z_BUF_ERROR ? "truncated" : "corrupt");
    *size = got;
    if (!s->progress.run || !s->progress.run->progress)
        return HUBTAIL_OK;
    uint64_t done = s->progress.total ? gzoffset(s->file) : gztell(s->file);
    return hubtail_progress_report(&s->progress, done, err);
}

static hubtail_status read_utf16(hubtail_source *s, char *block, size_t *size, hubtail_error *err)
{
    size_t got;
    hubtail_status status =
        read_bytes(s, s->waiting + s->num_waiting, sizeof s->waiting - s->num_waiting, &got, err);
    if (status != HUBTAIL_OK)
        return status;
    s->num_waiting += got;
    char *in = s->waiting;
    size_t room = HUBTAIL_SOURCE_BLOCK;
    g_iconv(s->from_utf16, &in, &s->num_waiting, &block, &room);
    memmove(s->waiting, in, s->num_waiting);
    *size = HUBTAIL_SOURCE_BLOCK - room;
    if (*size == 0 && s->num_waiting > 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s: the UTF-16 text is damaged", s->name);
    return HUBTAIL_OK;
}

hubtail_status hubtail_source_read(hubtail_source *s, char *block, size_t *size, hubtail_error *err)
{
    if (s->from_utf16)
        return read_utf16(s, block, size, err);
    hubtail_status status = read_bytes(s, block, HUBTAIL_SOURCE_BLOCK, size, err);
    if (status != HUBTAIL_OK || s->started)
        return status;
    s->started = true;
    if (*size >= 3 && memcmp(block, "\xEF\xBB\xBF", 3) == 0) {
        *size -= 3;
        memmove(block, block + 3, *size);
    } else if (*size >= 2 && (!memcmp(block, "\xFF\xFE", 2) || !memcmp(block, "\xFE\xFF", 2))) {
        GIConv converter = g_iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            return hubtail_fail(err, HUBTAIL_EIO, "%s: this system cannot convert UTF-16", s->name);
        s->from_utf16 = converter;
        s->num_waiting = *size;
        memcpy(s->waiting, block, *size);
        return read_utf16(s, block, size, err);
    }
    return HUBTAIL_OK;
}

bool hubtail_source_ended(const hubtail_source *source)
{
    return gzeof(source->file) && source->num_waiting == 0;
}

void hubtail_source_close(hubtail_source *source)
{
    if (!source)
        return;
    if (source->from_utf16)
        g_iconv_close(source->from_utf16);
    gzclose(source->file);
    free(source);
}
