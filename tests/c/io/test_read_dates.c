#include <hubtail/read_attach.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "check.h"
#include "io/values/date.h"
#include "scratch_file.h"

/* The times of a column whose cells are set apart by '|', printed back; or the message. */
static const char *times_of(const char *cells, hubtail_date_order order)
{
    static char result[2048];
    char text[2048] = "source\ttarget\ttime\n";
    for (const char *at = cells; *at; at += *at == '|') {
        int length = (int)strcspn(at, "|");
        snprintf(text + strlen(text), sizeof text - strlen(text), "1\t2\t%.*s\n", length, at);
        at += length;
    }
    hubtail_timed_input input;
    hubtail_error err;
    const hubtail_timed_options options = {.date_order = order};
    if (hubtail_read_timed_edges(scratch_text(text), &options, NULL, &input, &err) != HUBTAIL_OK) {
        snprintf(result, sizeof result, "%s", err.message);
        return result;
    }
    size_t size = 0;
    for (size_t i = 0; i < input.network.edges; i++)
        size += snprintf(result + size, sizeof result - size, "%s%s", i ? "|" : "",
                         hubtail_time_format(&input, input.network.times[i]).text);
    hubtail_timed_input_clear(&input);
    return result;
}

static void each_form_is_read(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"2024-03-01|2024-03|2024/3/1|2024.03.01|03/2024|March 2024",
         "2024-03-01|2024-03-01|2024-03-01|2024-03-01|2024-03-01|2024-03-01"},
        {"12.2023|01.2024", "2023-12-01|2024-01-01"},
        {"2024-03-01T12:30|2024-03-01T12|2024-03-01 12:30:05.25Z|2024-02-29T24:00:00",
         "2024-03-01T12:30:00Z|2024-03-01T12:00:00Z|2024-03-01T12:30:05.25Z|2024-03-01"},
        {"2024-03-01T01:00:00+01:00|2024-03-01 00:00:00-0530|2024-03-01 03:00 UTC+2",
         "2024-03-01|2024-03-01T05:30:00Z|2024-03-01T01:00:00Z"},
        {"20240301T123000Z|2024-W09-5|2024-061", "2024-03-01T12:30:00Z|2024-03-01|2024-03-01"},
        {"1 March 2024|Mar 1st, 2024|01-Mar-24|01MAR2024:00:00:01|2024-Sept-02",
         "2024-03-01|2024-03-01|2024-03-01|2024-03-01T00:00:01Z|2024-09-02"},
        {"Fri Mar 01 12:00:00 +0000 2024|Mon, 14 May 2001 16:39:00 -0700 (PDT)",
         "2024-03-01T12:00:00Z|2001-05-14T23:39:00Z"},
        {"3/13/24 12:05 AM|3/1/24 12:05 PM|3/1/24 1:05:09\u202Fp.m.|3/1/24 3pm",
         "2024-03-13T00:05:00Z|2024-03-01T12:05:00Z|2024-03-01T13:05:09Z|2024-03-01T15:00:00Z"},
        {"01/02/2024|2024-02-05|13.02.2024|1-2-2024",
         "2024-02-01|2024-02-05|2024-02-13|2024-02-01"},
        {"31/12/99|01/01/00", "1999-12-31|2000-01-01"},
        {"01/01/2024|02/02/2024", "2024-01-01|2024-02-02"},
        {"99-12-31|00-01-01", "1999-12-31|2000-01-01"},
        {"1969-12-31T23:59:59.5|0800-12-25", "1969-12-31T23:59:59.5Z|0800-12-25"},
        {"0.1|-3|1e3|1e300|1082040961", "0.1|-3|1000|1e+300|1082040961"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(times_of(cases[i][0], HUBTAIL_DATE_ORDER_AUTO), cases[i][1]);
    assert_string_equal(times_of("01/02/03", HUBTAIL_DATE_DMY), "2003-02-01");
    assert_string_equal(times_of("01/02/03", HUBTAIL_DATE_MDY), "2003-01-02");
    assert_string_equal(times_of("01/02/03", HUBTAIL_DATE_YMD), "2001-02-03");
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"01/01/2024|01/02/2024", "line 3: \"01/02/2024\" can be read in two orders"},
        {"13-03-24", "--date-order dmy or --date-order ymd"},
        {"13/02/2024|02/13/2024", "\"02/13/2024\" on line 3 is not day/month/year"},
        {"2024-02-28|2023-02-29", "line 3: \"2023-02-29\" in column 3 is not a date"},
        {"13/02/2024|31/02/2024", "line 3: \"31/02/2024\" in column 3 is not a date"},
        {"2024-02-28|2024-02-28 12:60:00", "is not a date"},
        {"2024-02-28|2024-02-28 13:00 PM", "is not a date"},
        {"2024-02-28|2024-02-28 10:00 EST", "is not a date"},
        {"2024-02-28|45000", "is not a date"},
        {"Mar-24", "neither a number nor a date"},
        {"12:30:05", "neither a number nor a date"},
        {"31/12/68|01/01/69", "write four digits"},
        {"1|2024-02-28|3", "line 3: \"2024-02-28\" in column 3 is not a number"},
        {"1||3", "line 3: the time in column 3 is missing"},
        {"2024-02-28|NaT", "line 3: the time in column 3 is missing"},
        {"1.70926E+12", "a spreadsheet has rounded"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *message = times_of(cases[i][0], HUBTAIL_DATE_ORDER_AUTO);
        if (!strstr(message, cases[i][1]))
            fail_msg("%s gave %s", cases[i][0], message);
    }
    assert_non_null(strstr(times_of("13/02/2024", HUBTAIL_DATE_MDY), "under --date-order mdy"));
}

static void long_times_print_back_whole(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "1700000000000000001|5|-1700000000000000001|18446744073709551615|9007199254740993",
        "1700000000.123456789|1700000000.123456|1700000000.000000001|1700000000",
        "2024-03-01T00:00:00.000000001Z|2024-03-01|2024-03-01T10:00:00.123456789Z"};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(times_of(cases[i], HUBTAIL_DATE_ORDER_AUTO), cases[i]);
}

static void nanoseconds_keep_their_order_and_ties(void **state)
{
    (void)state;
    enum { ROWS = 3000, DISTINCT = 1009 };
    static const char *const formats[] = {"1,2,1700000000000%06d\n", "1,2,1700000000.%09d\n",
                                          "1,2,2024-03-01 10:00:00.%09d\n"};
    static char text[40 * ROWS];
    for (size_t k = 0; k < COUNT(formats); k++) {
        size_t size = 0;
        for (int i = 0; i < ROWS; i++)
            size += snprintf(text + size, sizeof text - size, formats[k], 3 * (i * 577 % DISTINCT));
        hubtail_timed_input input;
        assert_ok(hubtail_read_timed_edges(
            scratch_text(text), &(hubtail_timed_options){.time = "3"}, NULL, &input, NULL));
        for (int i = 0; i < ROWS; i++)
            assert_near(input.network.times[i], i * 577 % DISTINCT, 0);
        hubtail_timed_input_clear(&input);
    }
}

static void dates_agree_with_the_c_library(void **state)
{
    (void)state;
    static const char *const formats[] = {"%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %I:%M:%S %p",
                                          "%A, %d %B %Y %H:%M:%S", "%Y-%jT%H:%M:%S"};
    for (time_t time = -3000000000; time < 5000000000; time += 1234567)
        for (size_t k = 0; k < COUNT(formats); k++) {
            char text[64];
            struct tm parts;
            size_t length = strftime(text, sizeof text, formats[k], gmtime_r(&time, &parts));
            hubtail_date date = {0};
            if (!hubtail_parse_date((hubtail_cell){.text = text, .length = length}, &date) ||
                date.seconds != time)
                fail_msg("%s is misread", text);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_is_read),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(long_times_print_back_whole),
        cmocka_unit_test(nanoseconds_keep_their_order_and_ties),
        cmocka_unit_test(dates_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
