/* Chooses the file to read among those of an archive, as they go by. */
#ifndef HUBTAIL_IO_STREAM_ARCHIVE_MEMBERS_H
#define HUBTAIL_IO_STREAM_ARCHIVE_MEMBERS_H

#include <hubtail/core.h>

/* Start it as all zeros, and set the first two. */
typedef struct {
    const char *archive;
    const char *asked; /* a path, or its end from a slash on; NULL for the only data file */
    size_t chosen, listed;
    char names[256]; /* of those listed, as far as they fit */
    bool full;
} hubtail_members;

/* Adds a name to those that a message will list. */
void hubtail_members_list(hubtail_members *members, const char *path);

/* Adds one to `chosen` if this is a file to read. Fails if the archive is an office document. */
hubtail_status hubtail_members_add(hubtail_members *members, const char *path, hubtail_error *err);

/* After the last file: fails, and lists the files, unless exactly one was chosen. */
hubtail_status hubtail_members_check(const hubtail_members *members, hubtail_error *err);

#endif
