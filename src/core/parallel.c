#include "core/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/error.h"

enum { MAX_WORKERS = 1024 };
static const double SECONDS_BETWEEN_REPORTS = 0.05;

hubtail_status hubtail_progress_report(hubtail_progress *progress, uint64_t done,
                                       hubtail_error *err)
{
    const hubtail_run *run = progress->run;
    if (!run || !run->progress)
        return HUBTAIL_OK;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (now < progress->next_report)
        return HUBTAIL_OK;
    progress->next_report = now + SECONDS_BETWEEN_REPORTS;
    if (run->progress(run->user, progress->stage, done, progress->total))
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_ECANCELLED, "cancelled");
}

static long allowed_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned hubtail_num_workers(const hubtail_run *run, uint64_t items)
{
    if (items <= 1)
        return 1;
    long workers = run && run->threads ? (long)run->threads : allowed_cores();
    if (workers > MAX_WORKERS)
        workers = MAX_WORKERS;
    return workers < 1 ? 1 : (unsigned)((uint64_t)workers < items ? (uint64_t)workers : items);
}

unsigned hubtail_num_threads(const hubtail_run *run)
{
    return hubtail_num_workers(run, UINT64_MAX);
}

typedef struct {
    hubtail_task *task;
    void *context;
    uint64_t items;
    atomic_uint_fast64_t next;
    atomic_bool stop;
} shared_loop;

typedef struct {
    shared_loop *loop;
    unsigned index;
    pthread_t thread;
    hubtail_progress progress; /* has a `run` in worker 0 alone */
    hubtail_status status;
    uint64_t failed_item;
    hubtail_error err;
} loop_worker;

/* Items are taken in order and each one taken is finished, so the first failure is always seen. */
static void *work(void *argument)
{
    loop_worker *worker = argument;
    shared_loop *loop = worker->loop;
    while (!atomic_load(&loop->stop)) {
        uint64_t item = atomic_fetch_add(&loop->next, 1);
        if (item >= loop->items)
            break;
        hubtail_status status = loop->task(loop->context, worker->index, item, &worker->err);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&worker->progress, item, &worker->err);
        if (status != HUBTAIL_OK) {
            worker->status = status;
            worker->failed_item = item;
            atomic_store(&loop->stop, true);
        }
    }
    return NULL;
}

hubtail_status hubtail_parallel_for(const hubtail_run *run, const char *stage, uint64_t items,
                                    unsigned workers, hubtail_task *task, void *context,
                                    hubtail_error *err)
{
    loop_worker *team = calloc(workers, sizeof *team);
    if (!team)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %u threads", workers);
    shared_loop loop = {.task = task, .context = context, .items = items};

    /* A thread that cannot start costs only speed: the others take its share. */
    unsigned started = 1;
    for (; started < workers; started++) {
        team[started].loop = &loop;
        team[started].index = started;
        if (pthread_create(&team[started].thread, NULL, work, &team[started]) != 0)
            break;
    }
    team[0].loop = &loop;
    team[0].progress = (hubtail_progress){.run = run, .stage = stage, .total = items};
    work(&team[0]);

    const loop_worker *first = &team[0];
    for (unsigned i = 1; i < started; i++) {
        pthread_join(team[i].thread, NULL);
        if (team[i].status && (!first->status || team[i].failed_item < first->failed_item))
            first = &team[i];
    }
    hubtail_status status = first->status;
    if (status != HUBTAIL_OK && err)
        *err = first->err;
    free(team);
    return status;
}
