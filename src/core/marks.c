#include "core/marks.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *at, *last;
} writer;

static void put(writer *out, const char *text, size_t length, bool is_argument)
{
    for (size_t i = 0; i < length && out->at < out->last; i++) {
        *out->at++ = text[i];
        if (is_argument && text[i] == *HUBTAIL_MARK && out->at < out->last)
            *out->at++ = text[i];
    }
}

/* Prints the start of a format. The length of its text tells where a conversion's text lies in
 * the whole, with no need to know the arguments' types. */
static size_t print_start(char text[HUBTAIL_MARKED_BYTES], const char *format, const char *end,
                          va_list arguments)
{
    char start[HUBTAIL_MARKED_BYTES];
    snprintf(start, sizeof start, "%.*s", (int)(end - format), format);
    va_list copy;
    va_copy(copy, arguments);
    vsnprintf(text, HUBTAIL_MARKED_BYTES, start, copy);
    va_end(copy);
    return strlen(text);
}

void hubtail_format_marked(char marked[HUBTAIL_MARKED_BYTES], const char *format, va_list arguments)
{
    char text[HUBTAIL_MARKED_BYTES];
    writer out = {marked, marked + HUBTAIL_MARKED_BYTES - 1};
    size_t done = 0;
    for (const char *at = format, *letter; (at = strchr(at, '%')); at = letter + 1) {
        letter = at + 1 + strspn(at + 1, "-.*0123456789");
        if ((*letter != 's' && *letter != 'c') || strncmp(at, "%-s", 3) == 0)
            continue;
        size_t begin = print_start(text, format, at, arguments);
        size_t end = print_start(text, format, letter + 1, arguments);
        put(&out, text + done, begin - done, false);
        put(&out, HUBTAIL_BEGIN_ARGUMENT, 2, false);
        put(&out, text + begin, end - begin, true);
        put(&out, HUBTAIL_END_ARGUMENT, 2, false);
        done = end;
    }
    size_t end = print_start(text, format, strchr(format, '\0'), arguments);
    put(&out, text + done, end - done, false);
    *out.at = '\0';
}

void hubtail_unmark(char *plain, size_t size, const char *marked)
{
    size_t length = 0;
    while (*marked && length < size) {
        char byte = *marked++;
        if (byte != *HUBTAIL_MARK || (*marked && *marked++ == byte))
            plain[length++] = byte;
    }
    if (length == size)
        for (length--; length > 0 && (plain[length] & 0xC0) == 0x80;)
            length--;
    plain[length] = '\0';
}

const char *hubtail_skip_argument(const char *marked)
{
    while (*marked)
        if (*marked++ == *HUBTAIL_MARK && *marked && *marked++ == HUBTAIL_END_ARGUMENT[1])
            break;
    return marked;
}
