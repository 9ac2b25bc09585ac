/* The table reader on files of many blocks: every cell and line number, encodings and limits. */
#include <glib.h>
#include <string.h>
#include <zlib.h>

#include "check.h"
#include "core/random/random.h"
#include "io/values/convert.h"
#include "scratch_file.h"

/* A table of three columns, and the line and cells that each of its rows must give. */
typedef struct {
    GString *file, *rows;
    uint64_t line;
    char separator;
    const char *line_end;
    hubtail_rng rng;
} written_table;

static bool one_in(written_table *w, uint64_t n)
{
    return w->line > 120 && hubtail_rng_below(&w->rng, n) == 0;
}

static void end_line(written_table *w)
{
    g_string_append(w->file, w->line_end);
    w->line++;
}

static void write_cell(written_table *w)
{
    int number = (int)hubtail_rng_below(&w->rng, 1 << hubtail_rng_below(&w->rng, 30));
    if (one_in(w, 20))
        g_string_append_c(w->file, ' ');
    if (one_in(w, 20)) {
        g_string_append_printf(w->file, "\"%d,; \"\"%s#\u00e9\U0001F600\"", number, w->line_end);
        g_string_append_printf(w->rows, "|%d,; \"\n#\u00e9\U0001F600", number);
        w->line++;
    } else {
        g_string_append_printf(w->file, one_in(w, 5) ? "\"%d\"" : "%d", number);
        g_string_append_printf(w->rows, "|%d", number);
    }
    if (one_in(w, 20))
        g_string_append(w->file, "  ");
}

static written_table write_table(uint64_t seed, char separator, const char *line_end, size_t size)
{
    written_table w = {g_string_new(""), g_string_new(""), 1, separator, line_end, .rng.used = 0};
    hubtail_rng_init(&w.rng, seed, HUBTAIL_STREAM_TEST, 0);
    while (w.file->len < size) {
        if (one_in(&w, 30)) {
            g_string_append(w.file, one_in(&w, 2) ? "# it's \"odd, 1;2" : "");
            end_line(&w);
        }
        g_string_append_printf(w.rows, "\n%d", (int)w.line);
        for (int column = 0; column < 3; column++) {
            write_cell(&w);
            if (column < 2 || one_in(&w, 20))
                g_string_append_c(w.file, separator);
        }
        end_line(&w);
    }
    return w;
}

static void free_table(written_table *w)
{
    g_string_free(w->file, true);
    g_string_free(w->rows, true);
}

static hubtail_status read_rows(const char *path, const hubtail_run *run, GString *text,
                                hubtail_error *err)
{
    hubtail_table *table = NULL;
    hubtail_rows rows;
    hubtail_status status = hubtail_table_open(path, &(hubtail_table_options){0}, run, &table, err);
    while (!status && !(status = hubtail_table_next(table, &rows, err)) && rows.count)
        for (size_t i = 0; text && i < rows.count; i++) {
            g_string_append_printf(text, "\n%d", (int)rows.lines[i]);
            for (size_t column = 0; column < table->width; column++) {
                hubtail_cell cell = hubtail_rows_cell(&rows, i, column);
                g_string_append_len(g_string_append_c(text, '|'), cell.text, cell.length);
            }
        }
    hubtail_table_close(table);
    return status;
}

static void assert_rows(const void *bytes, size_t size, const GString *expected)
{
    GString *actual = g_string_new("");
    hubtail_error err;
    if (read_rows(scratch_file(bytes, size), NULL, actual, &err) != HUBTAIL_OK)
        fail_msg("%s", err.message);
    assert_true(g_string_equal(actual, expected));
    g_string_free(actual, true);
}

static void assert_refused(const void *bytes, size_t size, hubtail_status status, const char *words)
{
    hubtail_error err;
    assert_fails(read_rows(scratch_file(bytes, size), NULL, NULL, &err), status, &err, words);
}

static void every_dialect_across_blocks(void **state)
{
    (void)state;
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < 12; i++) {
        written_table w =
            write_table(i, ",;\t "[i % 4], line_ends[i % 3], 5 * HUBTAIL_SOURCE_BLOCK);
        assert_rows(w.file->str, w.file->len, w.rows);
        free_table(&w);
    }
}

/* The block ends at each byte of the last rows in turn, with and without a last line end. */
static void every_place_for_a_block_to_end(void **state)
{
    (void)state;
    static const char last[] = "\"a\r\n\"\"b\",c\r\n# d\r\n\r\n12,34\r\n";
    for (size_t shift = 0; shift <= sizeof last; shift++) {
        GString *file = g_string_new(""), *rows = g_string_new("");
        for (int line = 1; line <= 200; line++) {
            g_string_append(file, "1,2\r\n");
            g_string_append_printf(rows, "\n%d|1|2", line);
        }
        g_string_append_printf(file, "#%*s\r\n%s", (int)(HUBTAIL_SOURCE_BLOCK - 1003 - shift), "",
                               last);
        g_string_append(rows, "\n202|a\n\"b|c\n206|12|34");
        for (size_t cut = 0; cut <= 2; cut++)
            assert_rows(file->str, file->len - cut, rows);
        g_string_free(file, true);
        g_string_free(rows, true);
    }
}

static void append_gzip(GString *packed, const char *bytes, size_t size)
{
    const char *path = scratch_text("");
    gzFile file = gzopen(path, "wb");
    assert_int_equal(gzwrite(file, bytes, size), size);
    assert_int_equal(gzclose(file), Z_OK);
    char *member;
    assert_true(g_file_get_contents(path, &member, &size, NULL));
    g_string_append_len(packed, member, size);
    g_free(member);
}

static void gzip_whole_cut_and_corrupt(void **state)
{
    (void)state;
    written_table w = write_table(1, ',', "\n", 3 * HUBTAIL_SOURCE_BLOCK);
    GString *packed = g_string_new("");
    append_gzip(packed, w.file->str, HUBTAIL_SOURCE_BLOCK);
    size_t second = packed->len;
    append_gzip(packed, w.file->str + HUBTAIL_SOURCE_BLOCK, w.file->len - HUBTAIL_SOURCE_BLOCK);
    assert_rows(packed->str, packed->len, w.rows);
    for (size_t cut = 2; cut < packed->len; cut += 1 + cut / 2)
        assert_refused(packed->str, cut, HUBTAIL_EDATA, "truncated");
    for (size_t cut = second - 12; cut < second; cut++) /* where a block has just been filled */
        assert_refused(packed->str, cut, HUBTAIL_EDATA, "truncated");
    const size_t damaged[] = {second, packed->len - 6}; /* a signature and a checksum */
    for (size_t i = 0; i < COUNT(damaged); i++) {
        packed->str[damaged[i]] ^= 1;
        assert_refused(packed->str, packed->len, HUBTAIL_EDATA, "corrupt");
        packed->str[damaged[i]] ^= 1;
    }
    g_string_free(packed, true);
    free_table(&w);
}

static void utf16_in_either_order(void **state)
{
    (void)state;
    written_table w = write_table(2, '\t', "\r\n", 3 * HUBTAIL_SOURCE_BLOCK);
    g_string_prepend(w.file, "\uFEFF");
    for (int big = 0; big < 2; big++) {
        size_t size;
        char *wide =
            g_convert(w.file->str, -1, big ? "UTF-16BE" : "UTF-16LE", "UTF-8", NULL, &size, NULL);
        assert_rows(wide, size, w.rows);
        assert_refused(wide, size - 1, HUBTAIL_EDATA, "UTF-16 text is damaged");
        assert_refused(wide + 2, size - 2, HUBTAIL_EDATA, "line 1: a zero byte");
        g_free(wide);
    }
    free_table(&w);
}

static GString *repeated(const char *start, const char *piece, size_t times)
{
    GString *text = g_string_new(start);
    while (times--)
        g_string_append(text, piece);
    return text;
}

static void assert_text_refused(GString *text, hubtail_status status, const char *words)
{
    assert_refused(text->str, text->len, status, words);
    g_string_free(text, true);
}

static void limits(void **state)
{
    (void)state;
    size_t past = (HUBTAIL_MAX_ROW_BYTES + 2 * HUBTAIL_SOURCE_BLOCK) / 32;
    static const char piece[] = "12345678901234567890123456789012";
    assert_text_refused(repeated("", piece, past), HUBTAIL_ELIMIT, "line 1: the first line");
    assert_text_refused(repeated("1\n2\n", piece, past), HUBTAIL_ELIMIT,
                        "line 3: the line is longer than the limit of 4 MiB");
    assert_text_refused(repeated("a,b\n1,2\n\"", "abcdefghijklmno,abcdefghijklmno\n", past),
                        HUBTAIL_ELIMIT, "line 3: a quote is not closed");
    assert_text_refused(repeated("1", ",1", HUBTAIL_MAX_COLUMNS), HUBTAIL_ELIMIT, "16385 columns");
    assert_text_refused(g_string_append_c(repeated("", "12345\r\n", 30000), '\0'), HUBTAIL_EDATA,
                        "line 30001: a zero byte");

    GString *wide = g_string_append(repeated("7", ",1", HUBTAIL_MAX_COLUMNS - 2), ",9\n");
    assert_string_equal(
        describe_sample(scratch_text(wide->str), &(hubtail_sample_options){.column = "16384"}),
        "values 9");
    g_string_free(wide, true);
    GString *tall = g_string_append(repeated("name,size\n", piece, 10000), ",5\nb,6\n");
    assert_string_equal(describe_sample(scratch_text(tall->str), NULL), "values 5 6");
    g_string_free(tall, true);
}

static bool note_total_and_stop(void *user, const char *stage, uint64_t done, uint64_t total)
{
    assert_string_equal(stage, "reading");
    assert_in_range(done, 1, total);
    *(uint64_t *)user = total;
    return false;
}

static void unreadable_files_and_cancelling(void **state)
{
    (void)state;
    hubtail_error err;
    assert_fails(read_rows("no such file", NULL, NULL, &err), HUBTAIL_EIO, &err,
                 "cannot open no such file");
    assert_fails(read_rows(".", NULL, NULL, &err), HUBTAIL_EIO, &err, "directory");
    uint64_t total = 0;
    hubtail_run run = {.progress = note_total_and_stop, .user = &total};
    assert_fails(read_rows(scratch_text("1\n2\n"), &run, NULL, &err), HUBTAIL_ECANCELLED, &err,
                 "cancelled");
    assert_int_equal(total, 4);
}

/* Whatever the scraps, the answer is a sample or a message in UTF-8, and sanitizers stay quiet. */
static void random_scraps(void **state)
{
    (void)state;
    static const char *const scraps[] = {
        "\n", "\n",   "\n", "\r",    ",",    ",",  ";",   "\t", " ",    " ",    "\"",
        "\"", "#",    "%",  "1",     "1",    "20", "000", ".",  "-",    "e+01", "NA",
        "a",  "from", "to", "count", "size", "(",  ")",   "{",  "sep=", "\xFF", "% bip\n"};
    hubtail_rng rng = {0};
    hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, 0);
    size_t samples = 0;
    for (size_t i = 0; i < 10000; i++) {
        GString *file = g_string_new("");
        for (size_t j = 0; j < i % 41; j++)
            g_string_append(file, scraps[hubtail_rng_below(&rng, COUNT(scraps))]);
        const char *answer =
            describe_sample(scratch_text(file->str), &(hubtail_sample_options){.kind = i % 4});
        assert_true(g_utf8_validate(answer, -1, NULL));
        samples += !g_str_has_prefix(answer, "error");
        g_string_free(file, true);
    }
    assert_in_range(samples, 100, 9000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_across_blocks),
        cmocka_unit_test(every_place_for_a_block_to_end),
        cmocka_unit_test(gzip_whole_cut_and_corrupt),
        cmocka_unit_test(utf16_in_either_order),
        cmocka_unit_test(limits),
        cmocka_unit_test(unreadable_files_and_cancelling),
        cmocka_unit_test(random_scraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
