/* Finished results, in a file that only grows. After a line that names the format, each line is
 * "CHECK KEY VALUE", where CHECK is the SHA-256 of the rest: a torn or damaged line is ignored. */
#ifndef HUBTAIL_ANALYSES_SURVEY_FILES_JOURNAL_H
#define HUBTAIL_ANALYSES_SURVEY_FILES_JOURNAL_H

#include <hubtail/core.h>

typedef struct hubtail_journal hubtail_journal;

/* Makes the file, or reads it. HUBTAIL_EINVAL, with the file untouched, if it is no journal. */
hubtail_status hubtail_journal_open(const char *path, hubtail_journal **journal,
                                    hubtail_error *err);

/* A digest of the settings, the file's own name and its content, to release with g_free(). NULL
 * unless it is a regular file that can be read. Fails only if cancelled. */
hubtail_status hubtail_journal_key(const char *settings, const char *path, const hubtail_run *run,
                                   char **key, hubtail_error *err);

/* Whether it held no sound line when it was opened. */
bool hubtail_journal_is_empty(const hubtail_journal *journal);

/* The value that the key had when the journal was opened, or NULL. */
const char *hubtail_journal_find(const hubtail_journal *journal, const char *key);

/* The value holds no line end. Threads may add and find at once. */
hubtail_status hubtail_journal_add(hubtail_journal *journal, const char *key, const char *value,
                                   hubtail_error *err);

void hubtail_journal_close(hubtail_journal *journal);

#endif
