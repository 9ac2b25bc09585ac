#include "io/write/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <glib.h>

#include "core/error.h"
#include "io/stream/same_file.h"
#include "io/write/file_name.h"
#include "io/write/parallel_writer.h"

enum { MAX_LINKS = 40, BUFFER_BYTES = 1 << 16, PIPE_BYTES = 1 << 20 };

struct hubtail_output {
    char *name;           /* for messages */
    char *target, *draft; /* NULL where the stream is written directly */
    int descriptor;
    FILE *stream; /* hands its bytes to drain() */
    int error;    /* the errno of the first failure */
    bool sent, committed;
    hubtail_piece_file member; /* of gzip, if the name asks for that */
    hubtail_piece piece;
    char buffer[BUFFER_BYTES];
};

static hubtail_status fail(hubtail_output *output, hubtail_error *err)
{
    if (!output->error)
        output->error = errno ? errno : EIO;
    return hubtail_fail(err, output->error == ENOMEM ? HUBTAIL_ENOMEM : HUBTAIL_EIO,
                        "cannot write %s: %s", output->name, strerror(output->error));
}

static hubtail_status send_by(ssize_t send(int, const void *, size_t), hubtail_output *output,
                              const void *bytes, size_t size, hubtail_error *err)
{
    output->sent = true;
    for (size_t done = 0; done < size && !output->error;) {
        ssize_t sent = send(output->descriptor, (const char *)bytes + done, size - done);
        if (sent >= 0)
            done += (size_t)sent;
        else if (errno != EINTR)
            output->error = errno;
    }
    return hubtail_output_check(output, err);
}

static void compress_piece(hubtail_output *output, const char *bytes, size_t size)
{
    if (hubtail_piece_pack(&output->piece, &output->member, bytes, size, NULL) == HUBTAIL_OK)
        hubtail_piece_write(&output->piece, &output->member, NULL);
    else
        output->error = ENOMEM;
}

/* The cause of a failure is noted here, since a writer that goes on may well change errno. */
static ssize_t drain(void *cookie, const char *bytes, size_t size)
{
    hubtail_output *output = cookie;
    if (!output->member.gzip)
        send_by(write, output, bytes, size, NULL);
    for (size_t at = 0; output->member.gzip && at < size && !output->error; at += BUFFER_BYTES)
        compress_piece(output, bytes + at, MIN(size - at, BUFFER_BYTES));
    return output->error ? 0 : (ssize_t)size;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
    char *target = g_strdup(path), link[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MAX_LINKS && (length = readlink(target, link, PATH_MAX - 1)) > 0; i++) {
        link[length] = '\0';
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_build_filename(g_path_is_absolute(link) ? "" : folder, link, NULL);
    }
    return target;
}

/* This and the next return a descriptor, or -1 with errno set. */
static int open_draft(hubtail_output *output, const char *path, mode_t mode)
{
    output->target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *draft = g_build_filename(folder, ".hubtail-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, (int)mode);
    if (descriptor >= 0)
        output->draft = g_steal_pointer(&draft);
    return descriptor;
}

static int open_existing(hubtail_output *output, const char *path, const struct stat *file)
{
    /* /dev/stdout may name a file that the shell is appending to: it must not be replaced. */
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat standard;
        if (fstat(descriptor, &standard) == 0 && hubtail_same_file(file, &standard))
            return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    }
    if (!S_ISREG(file->st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    if (access(path, W_OK) != 0)
        return -1;
    mode_t mode = file->st_mode & ACCESSPERMS;
    int descriptor = open_draft(output, path, mode);
    if (descriptor >= 0)
        fchmod(descriptor, mode); /* undoes the umask; a file system without modes may refuse */
    return descriptor;
}

static hubtail_status open_stream(hubtail_output *output, const char *path,
                                  const char *const *inputs, hubtail_error *err)
{
    struct stat file;
    bool exists = hubtail_find_file(path, STDOUT_FILENO, &file);
    if (!exists && (!path || errno != ENOENT))
        return fail(output, err);
    if (exists && hubtail_is_input(&file, inputs))
        return hubtail_fail(err, HUBTAIL_EINVAL, "%s is also an input: write to another file",
                            output->name);
    output->descriptor = !path    ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                         : exists ? open_existing(output, path, &file)
                                  : open_draft(output, path, DEFFILEMODE);
    if (output->descriptor < 0)
        return fail(output, err);
    output->stream = fopencookie(output, "w", (cookie_io_functions_t){.write = drain});
    if (!output->stream)
        return fail(output, err);
    setvbuf(output->stream, output->buffer, _IOFBF, sizeof output->buffer);
    return HUBTAIL_OK;
}

hubtail_status hubtail_output_open(const char *path, const char *const *inputs,
                                   hubtail_output **output, hubtail_error *err)
{
    if (path && !*path)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the name of the output file is empty");
    if (g_strcmp0(path, "-") == 0)
        path = NULL;
    hubtail_output *opened = malloc(sizeof *opened);
    if (!opened)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for an output");
    memset(opened, 0, offsetof(hubtail_output, buffer));
    opened->descriptor = -1;
    opened->member = (hubtail_piece_file){opened, .gzip = path && hubtail_names_gzip(path)};
    opened->name = g_utf8_make_valid(path ? path : "standard output", -1);
    hubtail_status status = open_stream(opened, path, inputs, err);
    if (status == HUBTAIL_OK)
        *output = opened;
    else
        hubtail_output_free(opened);
    return status;
}

/* A file that does not exist yet is known by its folder and its name there. */
static bool locate(const hubtail_output *output, struct stat *place)
{
    if (!output->target)
        return fstat(output->descriptor, place) == 0;
    g_autofree char *folder = g_path_get_dirname(output->target);
    return stat(folder, place) == 0;
}

bool hubtail_output_same(const hubtail_output *a, const hubtail_output *b)
{
    struct stat a_place, b_place;
    if (!locate(a, &a_place) || !locate(b, &b_place) || !hubtail_same_file(&a_place, &b_place))
        return false;
    if (!a->target || !b->target)
        return true;
    g_autofree char *a_name = g_path_get_basename(a->target);
    g_autofree char *b_name = g_path_get_basename(b->target);
    return strcmp(a_name, b_name) == 0;
}

FILE *hubtail_output_stream(hubtail_output *output)
{
    return output->stream;
}

bool hubtail_output_is_gzip(const hubtail_output *output)
{
    return output->member.gzip;
}

hubtail_status hubtail_output_check(hubtail_output *output, hubtail_error *err)
{
    return output->error || ferror(output->stream) ? fail(output, err) : HUBTAIL_OK;
}

hubtail_status hubtail_output_write(hubtail_output *output, const void *bytes, size_t size,
                                    hubtail_error *err)
{
    fwrite(bytes, 1, size, output->stream);
    return hubtail_output_check(output, err);
}

/* Ends the gzip member, so that the commit has nothing left to write. */
hubtail_status hubtail_output_flush(hubtail_output *output, hubtail_error *err)
{
    fflush(output->stream);
    if (output->member.begun)
        hubtail_piece_file_end(&output->member, NULL);
    return hubtail_output_check(output, err);
}

#ifdef __linux__
bool hubtail_output_takes_pages(const hubtail_output *output)
{
    struct stat file;
    return fstat(output->descriptor, &file) == 0 && S_ISFIFO(file.st_mode);
}

static ssize_t give_pages(int pipe, const void *bytes, size_t size)
{
    return vmsplice(pipe, &(struct iovec){(void *)bytes, size}, 1, 0);
}
#else
bool hubtail_output_takes_pages(G_GNUC_UNUSED const hubtail_output *output)
{
    return false;
}
#define give_pages write
#endif

hubtail_status hubtail_output_send(hubtail_output *output, const void *bytes, size_t size,
                                   hubtail_error *err)
{
    return send_by(write, output, bytes, size, err);
}

hubtail_status hubtail_output_give(hubtail_output *output, const void *bytes, size_t size,
                                   hubtail_error *err)
{
    return send_by(give_pages, output, bytes, size, err);
}

void hubtail_output_widen(G_GNUC_UNUSED hubtail_output *output)
{
#ifdef F_SETPIPE_SZ
    fcntl(output->descriptor, F_SETPIPE_SZ, PIPE_BYTES); /* a refusal costs only speed */
#endif
}

hubtail_status hubtail_output_commit(hubtail_output *output, hubtail_error *err)
{
    fflush(output->stream);
    if (output->member.gzip && !output->sent && !output->error) /* an empty file is not gzip */
        compress_piece(output, "", 0);
    hubtail_status status = hubtail_output_flush(output, err);
    if (status != HUBTAIL_OK)
        return status;
    int descriptor = output->descriptor;
    output->descriptor = -1;
    if (close(descriptor) != 0 || (output->draft && rename(output->draft, output->target) != 0))
        return fail(output, err);
    output->committed = true;
    return HUBTAIL_OK;
}

void hubtail_output_free(hubtail_output *output)
{
    if (!output)
        return;
    if (output->stream) {
        __fpurge(output->stream); /* a failed run sends no more, and waits for no reader */
        fclose(output->stream);
    }
    if (output->descriptor >= 0)
        close(output->descriptor);
    hubtail_piece_release(&output->piece);
    if (output->draft && !output->committed)
        unlink(output->draft);
    g_free(output->name);
    g_free(output->target);
    g_free(output->draft);
    free(output);
}

const char *hubtail_output_draft(const hubtail_output *output)
{
    return output->draft;
}
