#include "check.h"
#include "polls.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "core/error.h"
#include "core/parallel.h"

enum { ITEMS = 5000 };

static hubtail_status count_visit(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)err;
    ((unsigned *)context)[item] += worker < 4 ? 1 : 100;
    return HUBTAIL_OK;
}

static void every_item_runs_once(void **state)
{
    (void)state;
    unsigned visits[ITEMS] = {0};
    assert_ok(hubtail_parallel_for(NULL, "", ITEMS, 4, count_visit, visits, NULL));
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(visits[i], 1);
}

static hubtail_status fail_from_700(void *context, unsigned worker, uint64_t item,
                                    hubtail_error *err)
{
    (void)context, (void)worker;
    return item < 700 ? HUBTAIL_OK : hubtail_fail(err, HUBTAIL_EDATA, "item %d.", (int)item);
}

static void the_first_failure_is_reported(void **state)
{
    (void)state;
    hubtail_error err;
    for (unsigned workers = 1; workers <= 8; workers++)
        assert_fails(hubtail_parallel_for(NULL, "", ITEMS, workers, fail_from_700, NULL, &err),
                     HUBTAIL_EDATA, &err, "item 700.");
}

static bool cancel_on_calling_thread(void *user, const char *stage, uint64_t done, uint64_t total)
{
    return !(pthread_equal(*(pthread_t *)user, pthread_self()) && strcmp(stage, "endless") == 0 &&
             done < total);
}

static hubtail_status do_nothing(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)context, (void)worker, (void)item, (void)err;
    return HUBTAIL_OK;
}

static void the_callback_cancels_an_endless_loop(void **state)
{
    (void)state;
    pthread_t self = pthread_self();
    hubtail_run run = {.progress = cancel_on_calling_thread, .user = &self};
    hubtail_error err;
    assert_fails(hubtail_parallel_for(&run, "endless", UINT64_MAX, 3, do_nothing, NULL, &err),
                 HUBTAIL_ECANCELLED, &err, "cancelled");
}

/* Only a cancel ends this, and the caller's own item ends as soon as another has begun. */
static hubtail_status spin_elsewhere(void *begun, unsigned worker, uint64_t item,
                                     hubtail_error *err)
{
    (void)item, (void)err;
    if (worker > 0)
        atomic_store((atomic_bool *)begun, true);
    while (worker > 0 ? !hubtail_task_cancelled() : !atomic_load((atomic_bool *)begun))
        sched_yield();
    return HUBTAIL_OK;
}

static void an_idle_caller_cancels_the_items_of_others(void **state)
{
    (void)state;
    atomic_bool begun = false;
    listener heard = {.stop_at = 3};
    hubtail_run run = {.progress = count_poll, .user = &heard};
    hubtail_error err;
    assert_fails(hubtail_parallel_for(&run, "", 2, 2, spin_elsewhere, &begun, &err),
                 HUBTAIL_ECANCELLED, &err, "cancelled");
    assert_int_equal(heard.polls, 3);
    assert_false(hubtail_task_cancelled());
}

static void workers_never_outnumber_items(void **state)
{
    (void)state;
    hubtail_run run = {.threads = 6};
    assert_int_equal(hubtail_num_workers(&run, 100), 6);
    assert_int_equal(hubtail_num_workers(&run, 4), 4);
    assert_int_equal(hubtail_num_workers(&run, 0), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once),
        cmocka_unit_test(the_first_failure_is_reported),
        cmocka_unit_test(the_callback_cancels_an_endless_loop),
        cmocka_unit_test(an_idle_caller_cancels_the_items_of_others),
        cmocka_unit_test(workers_never_outnumber_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
