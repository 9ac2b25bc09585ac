/* bzip2, xz and zstd, and one file of a zip or tar archive, in one pass so that pipes work. */
#include <errno.h>
#include <glib.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "core/fork_guard.h"
#include "io/stream/archive_members.h"
#include "io/stream/layer.h"

#ifdef WITHOUT_LIBARCHIVE

hubtail_status hubtail_push_archive(hubtail_layer **top, G_GNUC_UNUSED hubtail_packing packing,
                                    G_GNUC_UNUSED const hubtail_dialect *dialect,
                                    hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EIO,
                        "%s: this hubtail was built without libarchive, which workbooks, zip, tar, "
                        "bzip2, xz and zstd need; unpack it first, or save it as CSV",
                        (*top)->origin->name);
}

#else

#include <archive.h>
#include <archive_entry.h>

/* A file of up to HELD bytes waits until the whole archive is checked, so that the question of
 * which file to read, or a bad checksum, comes before any complaint about its rows. */
enum { BLOCK = HUBTAIL_SOURCE_BLOCK, HELD = 256 * BLOCK };

static const struct {
    const char *name;
    int (*support)(struct archive *);
} packings[] = {[HUBTAIL_BZIP2] = {"bzip2", archive_read_support_filter_bzip2},
                [HUBTAIL_XZ] = {"xz", archive_read_support_filter_xz},
                [HUBTAIL_ZSTD] = {"zstd", archive_read_support_filter_zstd},
                [HUBTAIL_ZIP] = {"zip", archive_read_support_format_zip_streamable},
                [HUBTAIL_TAR] = {"tar", archive_read_support_format_tar}};

typedef struct {
    hubtail_layer layer;
    hubtail_packing packing;
    struct archive *archive;
    locale_t utf8; /* libarchive gives names in the thread's character set, or not at all */
    hubtail_members members;
    uint64_t entries, fed;
    bool unpacked;     /* to the end */
    bool delays_forks; /* in a header, whose name and time take locks to convert */
    char *held;
    size_t num_held, num_given;
    hubtail_status status; /* of the layer below, with its message */
    hubtail_error cause;
    size_t latest;
    char packed[2 * BLOCK]; /* the block before the latest, and the latest */
} archive_layer;

static la_ssize_t feed(G_GNUC_UNUSED struct archive *archive, void *data, const void **bytes)
{
    archive_layer *a = data;
    *bytes = a->packed + BLOCK;
    if (a->status == HUBTAIL_OK && hubtail_layer_ended(a->layer.below))
        return 0;
    memcpy(a->packed, a->packed + BLOCK, BLOCK);
    if (a->delays_forks)
        hubtail_allow_forks();
    if (a->status == HUBTAIL_OK)
        a->status = hubtail_layer_read(a->layer.below, a->packed + BLOCK, &a->latest, &a->cause);
    if (a->delays_forks)
        hubtail_delay_forks();
    a->fed += a->latest;
    return a->status == HUBTAIL_OK ? (la_ssize_t)a->latest : ARCHIVE_FATAL;
}

static hubtail_status refuse(const archive_layer *a, const char *detail, hubtail_error *err)
{
    const char *name = a->layer.origin->name;
    if (a->status != HUBTAIL_OK)
        return hubtail_fail(err, a->status, "%-s", a->cause.marked);
    if (archive_errno(a->archive) == ENOMEM)
        return hubtail_layer_no_memory(a->layer.origin, err);
    /* Before it knows the format, libarchive 3.6 crashes on this question. */
    if (a->entries && archive_read_has_encrypted_entries(a->archive) > 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s: the archive has a password; unpack it first",
                            name);
    detail = detail ? detail : archive_error_string(a->archive);
    g_autofree char *said = g_strstrip(g_utf8_make_valid(detail ? detail : "they end early", -1));
    return hubtail_fail(err, HUBTAIL_EDATA, "%s: the %s data are truncated or corrupt (%s)", name,
                        packings[a->packing].name, said);
}

/* Takes fewer bytes than are wanted only at the end of the entry. A warning is a bad checksum. */
static hubtail_status read_entry(archive_layer *a, char *bytes, size_t wanted, size_t *size,
                                 hubtail_error *err)
{
    la_ssize_t got = 1;
    for (*size = 0; *size < wanted && got; *size += got)
        if ((got = archive_read_data(a->archive, bytes + *size, wanted - *size)) < 0)
            return refuse(a, NULL, err);
    return hubtail_layer_count(&a->layer, *size, err);
}

/* Reads what it skips, since libarchive would unpack it without a limit. */
static hubtail_status skip_entry(archive_layer *a, hubtail_error *err)
{
    char bytes[4096];
    size_t size = sizeof bytes;
    hubtail_status status = HUBTAIL_OK;
    while (status == HUBTAIL_OK && size == sizeof bytes)
        status = read_entry(a, bytes, sizeof bytes, &size, err);
    return status;
}

/* Goes on to the first file that is chosen or, if there has been one, to the end. */
static hubtail_status pass_entries(archive_layer *a, hubtail_error *err)
{
    for (bool first = !a->members.chosen;;) {
        struct archive_entry *entry;
        hubtail_delay_forks();
        a->delays_forks = true;
        locale_t before = uselocale(a->utf8);
        int code = archive_read_next_header(a->archive, &entry);
        bool found = code == ARCHIVE_OK || code == ARCHIVE_WARN;
        const char *path = found ? archive_entry_pathname(entry) : NULL;
        uselocale(before);
        a->delays_forks = false;
        hubtail_allow_forks();
        if (!found)
            return code == ARCHIVE_EOF ? HUBTAIL_OK : refuse(a, NULL, err);
        a->entries++;
        hubtail_status status = HUBTAIL_OK;
        if (archive_entry_filetype(entry) == AE_IFREG)
            status = hubtail_members_add(&a->members, path ? path : "?", err);
        if (status != HUBTAIL_OK || (first && a->members.chosen))
            return status;
        status = skip_entry(a, err);
        if (status != HUBTAIL_OK)
            return status;
    }
}

/* The last record of a zip archive counts its entries, up to 65,535. */
static bool zip_is_whole(const archive_layer *a)
{
    for (size_t at = BLOCK + a->latest - 22; at > 0; at--) {
        const unsigned char *record = (const unsigned char *)a->packed + at;
        if (memcmp(record, "PK\5\6", 4) == 0) {
            unsigned entries = record[10] | record[11] << 8;
            return entries == 0xFFFF || entries == (a->entries & 0xFFFF);
        }
    }
    return false;
}

static bool tar_is_whole(const archive_layer *a)
{
    static const char end_mark[2 * 512];
    return memcmp(a->packed + BLOCK + a->latest - sizeof end_mark, end_mark, sizeof end_mark) == 0;
}

/* libarchive stops without a word at a damaged second bzip2 stream, at a tar cut between files and
 * at a zip's directory, and passes over a zip entry with a damaged signature. */
static hubtail_status finish(archive_layer *a, hubtail_error *err)
{
    bool has_files = a->packing >= HUBTAIL_ZIP;
    hubtail_status status = has_files && a->members.chosen ? pass_entries(a, err) : HUBTAIL_OK;
    if (status != HUBTAIL_OK)
        return status;
    a->unpacked = true;
    const void *bytes;
    while (feed(a->archive, a, &bytes) > 0) /* the layer below has its checksum at its end */
        continue;
    bool whole = a->packing == HUBTAIL_ZIP ? zip_is_whole(a)
                 : a->packing == HUBTAIL_TAR
                     ? tar_is_whole(a)
                     : (uint64_t)archive_filter_bytes(a->archive, -1) == a->fed;
    if (!whole || a->status != HUBTAIL_OK)
        return refuse(a, "they do not end as they should", err);
    return has_files ? hubtail_members_check(&a->members, err) : HUBTAIL_OK;
}

static hubtail_status unpack(archive_layer *a, char *bytes, size_t wanted, size_t *size,
                             hubtail_error *err)
{
    hubtail_status status = read_entry(a, bytes, wanted, size, err);
    return status == HUBTAIL_OK && *size < wanted ? finish(a, err) : status;
}

static hubtail_status read_archive(hubtail_layer *layer, char *block, size_t *size,
                                   hubtail_error *err)
{
    archive_layer *a = (archive_layer *)layer;
    hubtail_status status = HUBTAIL_OK;
    if (a->num_given < a->num_held) {
        *size = MIN(BLOCK, a->num_held - a->num_given);
        memcpy(block, a->held + a->num_given, *size);
        a->num_given += *size;
    } else if (!a->unpacked) {
        status = unpack(a, block, BLOCK, size, err);
    }
    layer->ended = a->unpacked && a->num_given == a->num_held;
    return status;
}

static hubtail_status start(archive_layer *a, hubtail_error *err)
{
    bool has_files = a->packing >= HUBTAIL_ZIP;
    if (packings[a->packing].support(a->archive) != ARCHIVE_OK) /* it would run a program */
        return hubtail_fail(err, HUBTAIL_EIO,
                            "%s: this system's libarchive lacks %s; unpack it first",
                            a->layer.origin->name, packings[a->packing].name);
    if (!has_files) {
        archive_read_support_format_raw(a->archive);
        archive_read_support_format_empty(a->archive);
    }
    if (archive_read_open(a->archive, a, NULL, feed, NULL) != ARCHIVE_OK)
        return refuse(a, NULL, err);
    struct archive_entry *entry;
    int code = has_files ? ARCHIVE_OK : archive_read_next_header(a->archive, &entry);
    hubtail_status status = has_files ? pass_entries(a, err) : HUBTAIL_OK;
    if (code < ARCHIVE_OK)
        status = refuse(a, NULL, err);
    if (status != HUBTAIL_OK)
        return status;
    bool empty = has_files ? !a->members.chosen : code == ARCHIVE_EOF;
    return empty ? finish(a, err) : unpack(a, a->held, HELD, &a->num_held, err);
}

static void clear_archive(hubtail_layer *layer)
{
    archive_layer *a = (archive_layer *)layer;
    hubtail_delay_forks();
    archive_read_free(a->archive);
    if (a->utf8)
        freelocale(a->utf8);
    hubtail_allow_forks();
    free(a->held);
}

hubtail_status hubtail_push_archive(hubtail_layer **top, hubtail_packing packing,
                                    const hubtail_dialect *dialect, hubtail_error *err)
{
    if (packing == HUBTAIL_WORKBOOK)
        return hubtail_push_workbook(top, dialect, err);
    hubtail_origin *origin = (*top)->origin;
    archive_layer *a = hubtail_layer_push(top, sizeof *a, origin);
    if (!a)
        return hubtail_layer_no_memory(origin, err);
    a->layer.read = read_archive;
    a->layer.clear = clear_archive;
    a->packing = packing;
    a->members = (hubtail_members){.archive = origin->name, .asked = dialect->member};
    hubtail_delay_forks();
    a->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    hubtail_allow_forks();
    a->archive = archive_read_new();
    a->held = malloc(HELD);
    return a->archive && a->held ? start(a, err) : hubtail_layer_no_memory(origin, err);
}

#endif
