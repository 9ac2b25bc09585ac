#include "check.h"
#include "polls.h"

#include <stdlib.h>
#include <string.h>

#include "core/random/random.h"
#include "core/sort.h"

enum { NUM_SHAPES = 7, MANY = 700000 };

static uint64_t key_of_shape(int shape, size_t i, hubtail_rng *rng)
{
    uint64_t word = hubtail_rng_word(rng);
    const uint64_t keys[NUM_SHAPES] = {word,
                                       word >> (word & 63),
                                       word % 3,
                                       i / 2,
                                       -(i / 2) - 1,
                                       i % 100 ? word >> 40 : word, /* most in one bucket */
                                       i % 100 ? 7 : word};
    return keys[shape];
}

/* The payload is each key's first place, which shows both that none is lost and that ties keep
 * their order. The bare keys must then come out the same. */
static void check_sort(int shape, size_t n, unsigned threads)
{
    static uint64_t given[MANY], keys[MANY], places[MANY];
    const hubtail_run run = {.threads = threads};
    hubtail_rng rng;
    hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, n);
    for (size_t i = 0; i < n; i++) {
        given[i] = keys[i] = key_of_shape(shape, i, &rng);
        places[i] = i;
    }
    assert_ok(hubtail_parallel_sort(keys, places, n, &run, NULL));
    bool right = true;
    for (size_t i = 0; i < n; i++)
        right &=
            keys[i] == given[places[i]] &&
            (!i || keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && places[i - 1] < places[i]));
    assert_true(right);
    assert_ok(hubtail_parallel_sort(given, NULL, n, &run, NULL));
    assert_int_equal(memcmp(given, keys, n * sizeof *keys), 0);
}

static void every_shape_and_size(void **state)
{
    (void)state;
    for (int shape = 0; shape < NUM_SHAPES; shape++) {
        for (size_t n = 0; n < 40000; n += 1 + n / 4)
            check_sort(shape, n, 1);
        check_sort(shape, MANY, 1 + shape % 3);
    }
}

/* It finds the range, counts, deals and sorts the buckets. */
static void each_pass_can_be_cancelled(void **state)
{
    (void)state;
    static uint64_t keys[MANY];
    for (uint64_t poll = 1; poll <= 4; poll++) {
        listener heard = {.stop_at = poll};
        const hubtail_run run = {.threads = 1, .progress = count_poll, .user = &heard};
        for (size_t i = 0; i < MANY; i++)
            keys[i] = MANY - i;
        assert_int_equal(hubtail_parallel_sort(keys, NULL, MANY, &run, NULL), HUBTAIL_ECANCELLED);
    }
}

static hubtail_status sort_in_task(void *sorted, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item, (void)err;
    static uint64_t keys[MANY] = {1};
    *(bool *)sorted = hubtail_sort(keys, NULL, MANY);
    return HUBTAIL_OK;
}

static void a_sort_is_cancelled_with_its_task(void **state)
{
    (void)state;
    bool sorted = true;
    const hubtail_run run = {.progress = stop_at_once};
    assert_int_equal(hubtail_parallel_for(&run, "", 1, 1, sort_in_task, &sorted, NULL),
                     HUBTAIL_ECANCELLED);
    assert_false(sorted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shape_and_size),
                                       cmocka_unit_test(each_pass_can_be_cancelled),
                                       cmocka_unit_test(a_sort_is_cancelled_with_its_task)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
