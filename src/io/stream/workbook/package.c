#include "io/stream/workbook/package.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib.h>

#include "core/fork_guard.h"
#include "core/memory.h"

hubtail_status hubtail_package_load(hubtail_package *p, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    while (status == HUBTAIL_OK && !hubtail_layer_ended(p->layer->below)) {
        size_t got = 0;
        if (!hubtail_reserve(&p->bytes, &p->capacity, p->size + HUBTAIL_SOURCE_BLOCK, 1))
            return hubtail_package_no_memory(p, err);
        status = hubtail_layer_read(p->layer->below, p->bytes + p->size, &got, err);
        p->size += got;
    }
    return status;
}

static hubtail_status refuse(const hubtail_package *p, struct archive *archive, hubtail_error *err)
{
    if (archive_errno(archive) == ENOMEM)
        return hubtail_package_no_memory(p, err);
    const char *detail = archive_error_string(archive);
    g_autofree char *said = g_strstrip(g_utf8_make_valid(detail ? detail : "it ends early", -1));
    return hubtail_package_damaged(p, err, "%s", said);
}

/* A header's name and time take locks to convert. */
static int next_entry(struct archive *archive, const char *path, bool *found)
{
    struct archive_entry *entry;
    hubtail_delay_forks();
    int code = archive_read_next_header(archive, &entry);
    code = code == ARCHIVE_WARN ? ARCHIVE_OK : code;
    const char *name = code == ARCHIVE_OK ? archive_entry_pathname(entry) : NULL;
    hubtail_allow_forks();
    *found = name && g_ascii_strcasecmp(name + (*name == '/'), path) == 0;
    return code;
}

/* The seekable reader takes sizes from the zip's directory, and so skips a part without unpacking
 * it. Each search reads that directory anew, and counts the whole file against the limit. */
hubtail_status hubtail_package_find(const hubtail_package *p, const char *path,
                                    struct archive **entry, hubtail_error *err)
{
    struct archive *archive = *entry = archive_read_new();
    if (!archive || archive_read_support_format_zip_seekable(archive) != ARCHIVE_OK)
        return hubtail_package_no_memory(p, err);
    if (archive_read_open_memory(archive, p->bytes, p->size) != ARCHIVE_OK)
        return archive_errno(archive) == ENOMEM
                   ? hubtail_package_no_memory(p, err)
                   : hubtail_package_damaged(p, err, "%s", "it does not end as it should");
    hubtail_status status = HUBTAIL_OK;
    for (bool found = false; !found && *entry && status == HUBTAIL_OK;) {
        int code = next_entry(archive, path, &found);
        if (code == ARCHIVE_EOF)
            hubtail_package_close(g_steal_pointer(entry));
        status = code < ARCHIVE_OK ? refuse(p, archive, err)
                                   : hubtail_layer_count(p->layer, found ? p->size : 0, err);
    }
    return status;
}

hubtail_status hubtail_package_read(const hubtail_package *p, struct archive *entry, char *block,
                                    size_t *size, hubtail_error *err)
{
    la_ssize_t got = archive_read_data(entry, block, HUBTAIL_SOURCE_BLOCK);
    *size = MAX(got, 0);
    return got < 0 ? refuse(p, entry, err) : hubtail_layer_count(p->layer, *size, err);
}

void hubtail_package_close(struct archive *entry)
{
    hubtail_delay_forks();
    archive_read_free(entry);
    hubtail_allow_forks();
}
