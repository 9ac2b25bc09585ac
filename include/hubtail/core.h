/* What every part of the API shares: statuses, error messages, threads, progress and cancelling.
 *
 * Unless a declaration says otherwise, a function borrows its inputs, writes its result only on
 * success, may run in many threads at once, and accepts NULL for `run` and `err`. The library
 * never prints or exits, and a lack of memory is HUBTAIL_ENOMEM. The exception is in the functions
 * for files and reports: GLib aborts if it cannot allocate one of their strings or small tables. */
#ifndef HUBTAIL_CORE_H
#define HUBTAIL_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define HUBTAIL_BEGIN_API                                                                          \
    extern "C" {                                                                                   \
    _Pragma("GCC visibility push(default)")
#define HUBTAIL_END_API                                                                            \
    _Pragma("GCC visibility pop")                                                                  \
    }
#else
#define HUBTAIL_BEGIN_API _Pragma("GCC visibility push(default)")
#define HUBTAIL_END_API _Pragma("GCC visibility pop")
#endif

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_OK = 0,
    HUBTAIL_EINVAL,    /* an option or argument is outside its domain, whatever the data */
    HUBTAIL_EDATA,     /* the data are malformed or ambiguous, or cannot answer the question */
    HUBTAIL_EIO,       /* a file could not be read or written */
    HUBTAIL_ENOMEM,    /* an allocation failed, or the work would not fit in memory */
    HUBTAIL_ELIMIT,    /* the input is past a documented limit */
    HUBTAIL_ECANCELLED /* the progress callback asked to stop */
} hubtail_status;

/* Filled in when a call fails: the cause, in UTF-8, naming the value at fault. */
typedef struct {
    char message[1024];
    char marked[2048]; /* for the library: the same, with users' text told from its own words */
} hubtail_error;

/* Called about 20 times a second during long work, always on the calling thread. `total` is 0
 * where it is unknown. Return false to cancel. */
typedef bool hubtail_progress_fn(void *user, const char *stage, uint64_t done, uint64_t total);

/* How to run a call. Nothing here changes a result. All zeros, like NULL, gives the defaults. */
typedef struct {
    unsigned threads; /* 0: the cores allowed to the process */
    hubtail_progress_fn *progress;
    void *user;
} hubtail_run;

/* The most threads that a call with this `run` uses. */
unsigned hubtail_num_threads(const hubtail_run *run);

typedef struct {
    double low, high;
} hubtail_interval;

/* Counts and their totals go up to this, below which a double holds every integer. */
#define HUBTAIL_MAX_COUNT 9007199254740992

const char *hubtail_version(void);

/* The vector instructions in use: "avx512", "avx2" or "portable". All give the same bits. Setting
 * the environment variable HUBTAIL_SIMD to one of these names, before the first call, caps it. */
const char *hubtail_simd_name(void);

HUBTAIL_END_API
#endif
