/* The command, run again and again in one process, with one allocation failing each time. The
 * linker's --wrap sends main() and the library's allocations here. Without arguments, use_arrays()
 * takes the command's place.
 *
 * Each line of standard input says how many allocations to let pass. The command then runs, with
 * its two streams in the files "stdout" and "stderr", and the answer is its exit status. The first
 * later allocation fails whose call stack has not had its turns: two, for the sake of loops. Its
 * number and its stack go to the file "stack", which stays empty if there is none. */
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <glib.h>

#include "arrays.h"

enum { DEPTH = 64, TURNS = 2 };

static GMutex lock;
static GHashTable *taken; /* each a stack's hash plus the number of a turn */
static uint64_t allocations, passing;
static bool armed;
static int stack_file;

static bool takes_turn(unsigned turns)
{
    extern const char __executable_start, etext; // NOLINT
    void *frames[DEPTH];
    int depth = backtrace(frames, DEPTH);
    uint64_t stack = 0;
    for (int i = 0; i < depth; i++)
        if ((char *)frames[i] >= &__executable_start && (char *)frames[i] < &etext)
            stack = stack * 1000003 + (uintptr_t)frames[i];
    while (turns && !g_hash_table_add(taken, g_memdup2(&(uint64_t){stack + turns}, sizeof stack)))
        turns--;
    if (turns) {
        dprintf(stack_file, "%" PRIu64 "\n", allocations);
        backtrace_symbols_fd(frames, depth, stack_file);
    }
    return turns > 0;
}

/* The JSON tree's allocations are many and alike, so each has one turn. */
static bool fails(const char *function)
{
    unsigned turns = strcmp(function, "g_try_realloc") == 0 ? 1 : TURNS;
    g_mutex_lock(&lock);
    bool failing = armed && ++allocations > passing && takes_turn(turns);
    armed &= !failing;
    g_mutex_unlock(&lock);
    if (failing)
        errno = ENOMEM;
    return failing;
}

// NOLINTBEGIN: the names are the linker's.
#define WRAP(name, failure, parameters, arguments)                                                 \
    __typeof__(name) __real_##name, __wrap_##name;                                                 \
    __typeof__(failure) __wrap_##name parameters                                                   \
    {                                                                                              \
        return fails(#name) ? failure : __real_##name arguments;                                   \
    }

WRAP(malloc, NULL, (size_t size), (size))
WRAP(calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(realloc, NULL, (void *block, size_t size), (block, size))
WRAP(aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (char *)NULL, (const char *text), (text))
WRAP(open_memstream, (FILE *)NULL, (char **bytes, size_t *size), (bytes, size))
WRAP(mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))
WRAP(pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *how, void *work(void *), void *argument),
     (thread, how, work, argument))
WRAP(g_try_realloc, NULL, (void *block, size_t size), (block, size))

int __real_main(int argc, char **argv), __wrap_main(int argc, char **argv);
// NOLINTEND

static void start_file(const char *name, int descriptor)
{
    int file = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    dup2(file, descriptor);
    close(file);
}

int __wrap_main(int argc, char **argv) // NOLINT
{
    int answers = dup(STDOUT_FILENO);
    stack_file = dup(STDOUT_FILENO);
    taken = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        passing = strtoull(line, NULL, 10);
        start_file("stdout", STDOUT_FILENO);
        start_file("stderr", STDERR_FILENO);
        start_file("stack", stack_file);
        alarm(300); /* so that a deadlock fails the test, with the stack that led to it */
        allocations = 0;
        armed = true;
        int status = argc > 1 ? __real_main(argc, argv) : use_arrays();
        armed = false;
        dprintf(answers, "%d\n", status);
    }
    return 0;
}
