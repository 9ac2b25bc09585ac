#include "analyses/survey/files/journal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <glib.h>

#include "analyses/survey/files/marks.h"
#include "core/error.h"
#include "core/parallel.h"

static const char FIRST_LINE[] = HUBTAIL_JOURNAL_MARK "1\n";
enum { DIGEST = 64, KEY_AT = DIGEST + 1, VALUE_AT = 2 * KEY_AT, BLOCK_BYTES = 1 << 14 };

struct hubtail_journal {
    char *name; /* for messages */
    FILE *file;
    GHashTable *lines; /* by the key inside each */
};

static hubtail_status fail(const hubtail_journal *journal, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EIO, "cannot keep the journal %s: %s", journal->name,
                        strerror(errno));
}

static hubtail_status flush(hubtail_journal *journal, int printed, hubtail_error *err)
{
    return printed >= 0 && fflush(journal->file) == 0 ? HUBTAIL_OK : fail(journal, err);
}

/* Takes over the line, and keeps it under its key if it is sound. */
static void take_line(hubtail_journal *journal, char *line, size_t length)
{
    g_autofree char *check =
        length < VALUE_AT ? NULL
                          : g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)line + KEY_AT,
                                                        length - KEY_AT);
    if (!check || memcmp(check, line, DIGEST) != 0) {
        free(line);
        return;
    }
    line[VALUE_AT - 1] = line[length] = '\0';
    g_hash_table_replace(journal->lines, line + KEY_AT, line);
}

/* Returns whether the last line is whole. */
static bool take_lines(hubtail_journal *journal)
{
    char *line = NULL;
    size_t capacity = 0;
    bool whole = true;
    for (ssize_t length; (length = getline(&line, &capacity, journal->file)) > 0; capacity = 0) {
        whole = line[length - 1] == '\n';
        take_line(journal, g_steal_pointer(&line), length - whole);
    }
    free(line);
    return whole;
}

static hubtail_status load(hubtail_journal *journal, hubtail_error *err)
{
    char first[sizeof FIRST_LINE] = "";
    rewind(journal->file);
    size_t size = fread(first, 1, sizeof first - 1, journal->file);
    if (size && strcmp(first, FIRST_LINE) != 0)
        return hubtail_fail(err, HUBTAIL_EINVAL, "%s is %s: name another file with --resume",
                            journal->name,
                            g_str_has_prefix(first, HUBTAIL_JOURNAL_MARK)
                                ? "a journal in a format that this version cannot read"
                                : "not a survey's journal, and is left as it is");
    bool whole = take_lines(journal);
    if (!feof(journal->file) || fseek(journal->file, 0, SEEK_END) != 0)
        return fail(journal, err);
    return flush(journal, fputs(!size ? FIRST_LINE : whole ? "" : "\n", journal->file), err);
}

hubtail_status hubtail_journal_open(const char *path, hubtail_journal **journal, hubtail_error *err)
{
    hubtail_journal *opened = g_new0(hubtail_journal, 1);
    opened->name = g_utf8_make_valid(path, -1);
    opened->lines = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free);
    struct stat file;
    hubtail_status status;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && !S_ISREG(file.st_mode))) {
        status = hubtail_fail(err, HUBTAIL_EINVAL, "a journal must be a regular file, unlike %s",
                              opened->name);
    } else {
        opened->file = fopen(path, "a+e");
        status = opened->file ? load(opened, err) : fail(opened, err);
    }
    if (status == HUBTAIL_OK)
        *journal = opened;
    else
        hubtail_journal_close(opened);
    return status;
}

hubtail_status hubtail_journal_key(const char *settings, const char *path, const hubtail_run *run,
                                   char **key, hubtail_error *err)
{
    bool regular = strcmp(path, "-") != 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    FILE *file = regular ? fopen(path, "rbe") : NULL;
    *key = NULL;
    if (!file)
        return HUBTAIL_OK;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *name = g_path_get_basename(path);
    g_checksum_update(digest, (const guchar *)settings, (gssize)strlen(settings) + 1);
    g_checksum_update(digest, (const guchar *)name, (gssize)strlen(name) + 1);
    guchar block[BLOCK_BYTES];
    hubtail_progress progress = {.run = run, .stage = "looking in the journal"};
    hubtail_status status = HUBTAIL_OK;
    for (size_t size, done = 0; !status && (size = fread(block, 1, BLOCK_BYTES, file));) {
        g_checksum_update(digest, block, (gssize)size);
        status = hubtail_progress_report(&progress, done += size, err);
    }
    if (status == HUBTAIL_OK && !ferror(file))
        *key = g_strdup(g_checksum_get_string(digest));
    fclose(file);
    return status;
}

bool hubtail_journal_is_empty(const hubtail_journal *journal)
{
    return g_hash_table_size(journal->lines) == 0;
}

const char *hubtail_journal_find(const hubtail_journal *journal, const char *key)
{
    const char *line = g_hash_table_lookup(journal->lines, key);
    return line ? line + VALUE_AT : NULL;
}

/* One fprintf() holds the stream's lock for the whole line. */
hubtail_status hubtail_journal_add(hubtail_journal *journal, const char *key, const char *value,
                                   hubtail_error *err)
{
    g_autoptr(GChecksum) check = g_checksum_new(G_CHECKSUM_SHA256);
    const char *parts[] = {key, " ", value};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_checksum_update(check, (const guchar *)parts[i], -1);
    return flush(journal,
                 fprintf(journal->file, "%s %s %s\n", g_checksum_get_string(check), key, value),
                 err);
}

void hubtail_journal_close(hubtail_journal *journal)
{
    if (!journal)
        return;
    if (journal->file)
        fclose(journal->file);
    g_hash_table_unref(journal->lines);
    g_free(journal->name);
    g_free(journal);
}
