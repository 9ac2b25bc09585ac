#include <errno.h>
#include <glib.h>
#include <hubtail/read_network.h>
#include <math.h>

#include "check.h"
#include "io/table/arrow.h"
#include "io/values/convert.h"
#include "polls.h"

static hubtail_status open_frame(const hubtail_frame *frame, hubtail_table **table)
{
    return hubtail_table_open("t", &(hubtail_table_options){.dialect.frame = frame}, NULL, table,
                              NULL);
}

/* A number or an id that comes straight from a column is the one that its text would give. */
static void compare_with_text(const hubtail_rows *row, size_t column, const char *text)
{
    double number;
    if (hubtail_rows_numbers(row, column, &number, NULL) == HUBTAIL_OK)
        assert_true(*text ? number == g_ascii_strtod(text, NULL) : isnan(number));
    hubtail_id id, expected = hubtail_id_of_text(text);
    if (hubtail_rows_ids(row, &column, 1, &id, NULL) == HUBTAIL_OK)
        assert_false(hubtail_ids_differ(&id, &expected));
    hubtail_date date, parsed;
    if (hubtail_rows_typed_date(row, 0, column, &date))
        assert_true(hubtail_parse_date(hubtail_rows_cell(row, 0, column), &parsed) &&
                    date.seconds == parsed.seconds && date.nanoseconds == parsed.nanoseconds);
}

/* Each row as its line's number and its cells. */
static char *as_text(const hubtail_frame *frame)
{
    hubtail_table *table;
    assert_int_equal(open_frame(frame, &table), HUBTAIL_OK);
    GString *text = g_string_new(NULL);
    for (hubtail_rows rows = {.count = 1}; rows.count;) {
        assert_int_equal(hubtail_table_next(table, &rows, NULL), HUBTAIL_OK);
        for (size_t i = 0; i < rows.count; i++) {
            const hubtail_rows row = hubtail_rows_one(&rows, i);
            g_string_append_printf(text, "%d", (int)*row.lines);
            for (size_t column = 0; column < table->width; column++) {
                hubtail_cell cell = hubtail_rows_cell(&row, 0, column);
                g_autofree char *copy = g_memdup2(cell.text, cell.length + 8);
                copy[cell.length] = '\0';
                compare_with_text(&row, column, copy);
                g_string_append_printf(text, "|%s", copy);
            }
            g_string_append_c(text, '\n');
        }
    }
    hubtail_table_close(table);
    return g_string_free(text, false);
}

static void each_kind_has_its_text(G_GNUC_UNUSED void **state)
{
    const hubtail_frame_column columns[] = {
        {"i", HUBTAIL_FRAME_INTEGERS, .values = (int64_t[]){INT64_MIN, 0, 7, 1},
         (bool[]){0, 0, 1, 0}},
        {"u", HUBTAIL_FRAME_UNSIGNED, .values = (uint64_t[]){UINT64_MAX, 0, 1, 2}},
        {"d", HUBTAIL_FRAME_DOUBLES, .values = (double[]){-0.1, NAN, 0x1p60, -INFINITY}},
        {"when", HUBTAIL_FRAME_DATES,
         .values = (int64_t[]){-1, INT64_MIN, 951782400000, -62135596800000}, .decimals = 3},
        {"wait", HUBTAIL_FRAME_DURATIONS, .values = (int64_t[]){-43200, INT64_MIN, 0, 172800}},
        {"a \"b\"", HUBTAIL_FRAME_TEXTS, .values = "#x\0gone\0p,\"q\"\0 r\t",
         (bool[]){0, 1, 0, 0}}};
    g_autofree char *text = as_text(&(hubtail_frame){4, G_N_ELEMENTS(columns), columns});
    assert_string_equal(
        text, "2|-9223372036854775808|18446744073709551615|-0.1|1969-12-31T23:59:59.999|-0.5|#x\n"
              "3|0|0||||\n"
              "4||1|1152921504606846976|2000-02-29T00:00:00|0|p,\"q\"\n"
              "5|1|2|-inf|0001-01-01T00:00:00|2|r\n");
}

static void numbers_may_be_narrow_and_apart(G_GNUC_UNUSED void **state)
{
    const int32_t pairs[] = {INT32_MIN, -1, 3, 4};
    const uint16_t halves[] = {0xC100, 0x3400};
    const hubtail_frame_column columns[] = {
        {NULL, HUBTAIL_FRAME_INTEGERS, pairs, .bytes = 4, .stride = 8},
        {NULL, HUBTAIL_FRAME_UNSIGNED, pairs + 3, .bytes = 4, .stride = -8},
        {NULL, HUBTAIL_FRAME_INTEGERS, (int8_t[]){-128, 127}, .bytes = 1},
        {NULL, HUBTAIL_FRAME_UNSIGNED, halves, .bytes = 2},
        {NULL, HUBTAIL_FRAME_DOUBLES, halves, .bytes = 2},
        {NULL, HUBTAIL_FRAME_DOUBLES, (float[]){1.5F, -0.0F}, .bytes = 4}};
    g_autofree char *text = as_text(&(hubtail_frame){2, G_N_ELEMENTS(columns), columns});
    assert_string_equal(text, "1|-2147483648|4|-128|49408|-2.5|1.5\n"
                              "2|3|4294967295|127|13312|0.25|0\n");
}

static void blank_rows_are_passed_over(G_GNUC_UNUSED void **state)
{
    enum { ROWS = 5000 };
    double values[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        values[i] = i == 1 || i == ROWS - 2 ? 7 : NAN;
    const hubtail_frame_column columns[] = {{"a", HUBTAIL_FRAME_DOUBLES, .values = values},
                                            {"b", HUBTAIL_FRAME_DOUBLES, .values = values + 1}};
    g_autofree char *text = as_text(&(hubtail_frame){ROWS - 1, 2, columns});
    assert_string_equal(text, "2||7\n3|7|\n4999||7\n5000|7|\n");
}

static void a_long_cell_may_end_its_buffer(G_GNUC_UNUSED void **state)
{
    g_autofree char *quotes = g_strnfill(1000, '"');
    const hubtail_frame_column column = {NULL, HUBTAIL_FRAME_TEXTS, .values = quotes};
    g_autofree char *text = as_text(&(hubtail_frame){1, 1, &column});
    g_autofree char *expected = g_strconcat("1|", quotes, "\n", NULL);
    assert_string_equal(text, expected);
}

/* A producer of Arrow whose buffers lie on the heap until they are released. Each batch skips a row
 * of its children, which skip one of their own. */
static int unreleased;

typedef struct {
    struct ArrowArray arrays[3], *children[2];
    const void *buffers[4][3];
    int32_t numbers[4], starts[3];
    uint8_t present, codes[4];
    char text[5];
} mock_batch;

static void release_batch(struct ArrowArray *array)
{
    g_free(array->private_data);
    array->release = NULL;
    unreleased--;
}

static struct ArrowArray make_batch(int32_t number)
{
    mock_batch *b = g_new(mock_batch, 1);
    *b = (mock_batch){{{3, 1, 1, 2, .buffers = b->buffers[0]},
                       {3, 0, 1, 2, .buffers = b->buffers[1], .dictionary = &b->arrays[2]},
                       {2, 0, 0, 3, .buffers = b->buffers[2]}},
                      {&b->arrays[0], &b->arrays[1]},
                      {{&b->present, b->numbers}, {NULL, b->codes}, {NULL, b->starts, b->text}},
                      {9, 9, number, 9},
                      {0, 2, 5},
                      0x7,
                      {0, 0, 1, 0},
                      {'n', 'o', 'y', 'e', 's'}};
    unreleased++;
    return (struct ArrowArray){2, 0, 1, 1, 2, b->buffers[3], b->children, NULL, release_batch, b};
}

static void release_schema(struct ArrowSchema *schema)
{
    schema->release = NULL;
    unreleased--;
}

static int get_schema(G_GNUC_UNUSED struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    static struct ArrowSchema words = {.format = "u"}, number = {"i", .name = "number"},
                              word = {"C", "word", .dictionary = &words},
                              *fields[] = {&number, &word};
    *schema = (struct ArrowSchema){"+s", .n_children = 2, fields, .release = release_schema};
    unreleased++;
    return 0;
}

/* The stream's data are a letter for each batch: whole, empty, too long, or a failure. */
static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *array)
{
    char *plan = stream->private_data;
    if (*plan == 'f')
        return EIO;
    *array = *plan ? make_batch((int32_t)strlen(plan)) : (struct ArrowArray){0};
    array->length = *plan == 'e' ? 0 : *plan == 'l' ? 3 : array->length;
    stream->private_data = plan + 1;
    return 0;
}

static const char *get_last_error(G_GNUC_UNUSED struct ArrowArrayStream *stream)
{
    return "the disk is gone";
}

static void release_stream(struct ArrowArrayStream *stream)
{
    stream->release = NULL;
    unreleased--;
}

static hubtail_status take_stream(const char *plan, const hubtail_run *run, hubtail_frame **frame,
                                  hubtail_error *err)
{
    struct ArrowArrayStream stream = {get_schema, get_next, get_last_error, release_stream,
                                      (void *)plan};
    unreleased++;
    hubtail_status status = hubtail_frame_of_arrow_stream(&stream, run, frame, err);
    assert_int_equal(hubtail_frame_of_arrow_stream(&stream, run, frame, NULL), HUBTAIL_EINVAL);
    return status;
}

static void a_frame_keeps_arrows_batches_until_it_is_freed(G_GNUC_UNUSED void **state)
{
    hubtail_frame *frame;
    assert_int_equal(take_stream("wew", NULL, &frame, NULL), HUBTAIL_OK);
    assert_int_equal(unreleased, 3);
    g_autofree char *text = as_text(frame);
    assert_string_equal(text, "2|3|yes\n3||no\n4|1|yes\n5||no\n");
    hubtail_table *table;
    assert_int_equal(open_frame(&(hubtail_frame){5, 2, frame->columns}, &table), HUBTAIL_EINVAL);
    hubtail_frame_free(frame);
    assert_int_equal(unreleased, 0);

    struct ArrowSchema schema;
    struct ArrowArray array = make_batch(8);
    get_schema(NULL, &schema);
    assert_int_equal(hubtail_frame_of_arrow_array(&schema, &array, &frame, NULL), HUBTAIL_OK);
    assert_true(!schema.release && !array.release && frame->rows == 2 && unreleased == 2);
    hubtail_frame_free(frame);
    assert_int_equal(unreleased, 0);
}

static void a_failure_releases_everything(G_GNUC_UNUSED void **state)
{
    hubtail_frame *frame = NULL;
    hubtail_error err;
    assert_int_equal(take_stream("wf", NULL, &frame, &err), HUBTAIL_EIO);
    assert_non_null(strstr(err.message, "the disk is gone"));
    assert_int_equal(take_stream("wl", NULL, &frame, NULL), HUBTAIL_EINVAL);
    assert_int_equal(take_stream("ww", &(hubtail_run){.progress = stop_at_once}, &frame, NULL),
                     HUBTAIL_ECANCELLED);
    assert_true(!frame && unreleased == 0);
}

static void the_rest_of_the_dialect_does_not_apply(G_GNUC_UNUSED void **state)
{
    const hubtail_frame_column columns[] = {
        {"from", HUBTAIL_FRAME_TEXTS, .values = "a;1;2\0b;3;4"},
        {"to", HUBTAIL_FRAME_TEXTS, .values = "b;3;4\0c;5;6"},
        {"weight", HUBTAIL_FRAME_DOUBLES, .values = (double[]){1.125, 2}}};
    const hubtail_network_options options = {.dialect = {HUBTAIL_NO_HEADER, HUBTAIL_DECIMAL_COMMA,
                                                         "UTF-16",
                                                         .frame = &(hubtail_frame){2, 3, columns}}};
    hubtail_network_input input;
    assert_int_equal(hubtail_read_network("t", &options, NULL, &input, NULL), HUBTAIL_OK);
    assert_int_equal(input.network.nodes, 3);
    assert_close(input.network.weights[0], 1.125, 0);
    hubtail_network_input_clear(&input);
}

static void a_malformed_frame_is_refused(G_GNUC_UNUSED void **state)
{
    const int64_t one = 1;
    const hubtail_frame_column good = {"a", HUBTAIL_FRAME_INTEGERS, .values = &one};
    const hubtail_frame_column bad[] = {{NULL, HUBTAIL_FRAME_INTEGERS, .values = &one},
                                        {"b", HUBTAIL_FRAME_INTEGERS, .values = NULL},
                                        {"b", HUBTAIL_FRAME_ARROW + 1, .values = &one},
                                        {"b", HUBTAIL_FRAME_DOUBLES, .values = &one, .bytes = 1},
                                        {"b", HUBTAIL_FRAME_DATES, .values = &one, .bytes = 4},
                                        {"b", HUBTAIL_FRAME_DATES, .values = &one, .decimals = 10}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        const hubtail_frame frame = {1, 2, (hubtail_frame_column[]){good, bad[i]}};
        hubtail_table *table;
        assert_int_equal(open_frame(&frame, &table), HUBTAIL_EINVAL);
    }
}

static void texts_are_numbered_as_they_first_appear(G_GNUC_UNUSED void **state)
{
    const char texts[] = "NA\0\0eight ch\0eight chs\0\0eight chs\0NA";
    uint32_t numbers[7];
    assert_int_equal(hubtail_number_texts(texts, 7, NULL, numbers, NULL), HUBTAIL_OK);
    assert_memory_equal(numbers, ((uint32_t[]){0, 1, 2, 3, 1, 3, 0}), sizeof numbers);
    assert_int_equal(
        hubtail_number_texts(texts, 7, &(hubtail_run){.progress = stop_at_once}, numbers, NULL),
        HUBTAIL_ECANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_has_its_text),
        cmocka_unit_test(numbers_may_be_narrow_and_apart),
        cmocka_unit_test(blank_rows_are_passed_over),
        cmocka_unit_test(a_long_cell_may_end_its_buffer),
        cmocka_unit_test(a_frame_keeps_arrows_batches_until_it_is_freed),
        cmocka_unit_test(a_failure_releases_everything),
        cmocka_unit_test(the_rest_of_the_dialect_does_not_apply),
        cmocka_unit_test(a_malformed_frame_is_refused),
        cmocka_unit_test(texts_are_numbered_as_they_first_appear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
