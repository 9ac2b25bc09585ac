/* Files of many blocks, with one odd line in a random place, for several numbers of threads. */
#include <glib.h>
#include <hubtail/read_network.h>
#include <pthread.h>

#include "check.h"
#include "core/random/random.h"
#include "fast_clock.h"
#include "scratch_file.h"

enum { ROWS = 70000 };

typedef struct {
    const char *text;
    size_t size;
    const char *fault; /* or NULL, and it holds this many rows of weight 2.5: */
    size_t rows;
} odd_line;

#define LINE(text) (text), sizeof(text) - 1

/* Row i has the weight i, which shows the order. */
static const char *file_with(odd_line odd, size_t place)
{
    g_autoptr(GString) text = g_string_new("from,to,weight\n");
    for (size_t i = 0; i < ROWS; i++) {
        if (i == place)
            g_string_append_len(text, odd.text, (gssize)odd.size);
        g_string_append_printf(text, "a%zu,b%zu,%zu\n", i % 1000, i, i);
    }
    return scratch_file(text->str, text->len);
}

static void check_network(const char *path, odd_line odd, size_t place, const hubtail_run *run)
{
    hubtail_network_input input;
    hubtail_error err;
    hubtail_status status = hubtail_read_network(
        path, &(hubtail_network_options){.dialect.anyway = true}, run, &input, &err);
    if (odd.fault) {
        g_autofree char *words = g_strdup_printf("line %zu: %s", place + 2, odd.fault);
        assert_fails(status, HUBTAIL_EDATA, &err, words);
        return;
    }
    assert_ok(status);
    assert_int_equal(input.network.edges, ROWS + odd.rows);
    assert_int_equal(input.network.nodes, ROWS + 1000 + odd.rows);
    for (size_t i = 0; i < ROWS + odd.rows; i++) {
        double weight = i < place ? (double)i : i < place + odd.rows ? 2.5 : (double)(i - odd.rows);
        assert_true(input.network.weights[i] == weight);
    }
    hubtail_network_input_clear(&input);
}

static void check_values(const char *path, odd_line odd, const hubtail_run *run)
{
    const hubtail_sample_options options = {.column = "weight", .dialect.anyway = true};
    hubtail_histogram *sample;
    hubtail_sample_info info;
    assert_int_equal(hubtail_read_sample(path, &options, run, &sample, &info, NULL),
                     odd.fault ? HUBTAIL_EDATA : HUBTAIL_OK);
    if (odd.fault)
        return;
    assert_true(sample->size == ROWS + odd.rows && sample->values[3] == (odd.rows ? 2.5 : 3));
    hubtail_histogram_free(sample);
}

static void odd_lines_anywhere(void **state)
{
    (void)state;
    /* A cell over several blocks, whose lines look like plain rows. */
    g_autoptr(GString) quoted = g_string_new("a1,\"");
    for (int i = 0; i < 30000; i++)
        g_string_append(quoted, "a1,b1,1\n");
    g_string_append(quoted, "\",2.5\n");
    const odd_line lines[] = {{LINE(""), NULL, 0},
                              {LINE("\n# a comment\r\n\r\n"), NULL, 0},
                              {LINE("\uFEFFa1,c,2.5\n"), NULL, 1},
                              {LINE("a1,c,2.5\r"), NULL, 1},
                              {LINE("a1,c,\"2,5\"\n"), NULL, 1},
                              {quoted->str, quoted->len, NULL, 1},
                              {LINE("a1,c,two\n"), "\"two\" in column 3 is not a number", 0},
                              {LINE("a1,c,1,1\n"), "\"a1,c,1,1\" has 4 cells", 0},
                              {LINE("a1,c\0,1\n"), "a zero byte", 0},
                              {LINE("from,to,weight\n"), "the header comes again", 0}};
    hubtail_rng rng;
    hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, 0);
    for (size_t i = 0; i < COUNT(lines); i++) {
        size_t place = 5000 + hubtail_rng_below(&rng, ROWS - 10000);
        const char *path = file_with(lines[i], place);
        for (hubtail_run run = {.threads = 1}; run.threads <= 3; run.threads += 2) {
            check_network(path, lines[i], place, &run);
            check_values(path, lines[i], &run);
        }
    }
}

/* Each worker has seen only whole numbers when the two marks come. */
static void the_first_decimal_mark_binds_later_blocks(void **state)
{
    (void)state;
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < 200000; i++)
        g_string_append(text, i == 100000 ? "2.5\n" : i == 115000 ? "2,5\n" : "1234\n");
    const char *path = scratch_file(text->str, text->len);
    for (hubtail_run run = {.threads = 1}; run.threads <= 3; run.threads++) {
        hubtail_histogram *sample;
        hubtail_sample_info info;
        hubtail_error err;
        assert_fails(hubtail_read_sample(path, NULL, &run, &sample, &info, &err), HUBTAIL_EDATA,
                     &err, "line 115001: \"2,5\" does not fit the decimal points");
    }
}

/* By then other threads may have finished the file. No later stage is asked to stop. */
static bool stop_at_the_last_block(void *caller, const char *stage, uint64_t done, uint64_t total)
{
    g_assert(pthread_equal(*(pthread_t *)caller, pthread_self()));
    return !g_str_equal(stage, "reading") || done < total;
}

static void the_caller_can_cancel(void **state)
{
    (void)state;
    pthread_t caller = pthread_self();
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < 1000000; i++)
        g_string_append(text, "1234\n");
    const char *path = scratch_file(text->str, text->len);
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        const hubtail_run run = {threads, stop_at_the_last_block, &caller};
        hubtail_histogram *sample;
        hubtail_sample_info info;
        hubtail_error err;
        assert_fails(hubtail_read_sample(path, NULL, &run, &sample, &info, &err),
                     HUBTAIL_ECANCELLED, &err, "cancelled");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(odd_lines_anywhere),
                                       cmocka_unit_test(the_first_decimal_mark_binds_later_blocks),
                                       cmocka_unit_test(the_caller_can_cancel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
