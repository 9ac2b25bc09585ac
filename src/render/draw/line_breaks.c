#include "render/draw/line_breaks.h"

#include <math.h>
#include <string.h>

#include <glib.h>

#include "render/draw/canvas.h"

/* From the space to the tilde, in hundredths of the font's size: the greater of the widths in
 * DejaVu Sans and in Liberation Sans, which stands in for Helvetica and Arial. */
static const unsigned char ASCII_WIDTHS[] = {
    32, 41, 46, 84, 64, 96, 78, 28, 40,  40, 50, 84, 32, 37, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
    64, 64, 34, 34, 84, 84, 84, 56, 102, 69, 69, 73, 78, 67, 62, 78, 76, 30, 50, 67, 56, 87, 75, 79,
    67, 79, 73, 67, 62, 74, 69, 99, 69,  67, 69, 40, 34, 40, 84, 56, 50, 62, 64, 55, 64, 62, 36, 64,
    64, 28, 28, 58, 28, 98, 64, 62, 64,  64, 42, 53, 40, 64, 60, 82, 60, 60, 53, 64, 34, 64, 84};

static const char ELLIPSIS[] = "…";
enum { ELLIPSIS_WIDTH = 100, CHARACTER_BYTES = 4 };

static int character_width(gunichar c)
{
    enum { END_OF_ARABIC = 0x700, FIRST_EMOJI = 0x1F000 };
    if (c >= ' ' && c <= '~')
        return ASCII_WIDTHS[c - ' '];
    GUnicodeType type = g_unichar_type(c);
    if (g_unichar_iszerowidth(c))
        return 0;
    if (g_unichar_iswide(c)) /* Chinese, Japanese and Korean are square, and emoji wider */
        return c >= FIRST_EMOJI || type == G_UNICODE_OTHER_SYMBOL ? 130 : 100;
    if (type == G_UNICODE_MATH_SYMBOL || type == G_UNICODE_UPPERCASE_LETTER)
        return 84;
    return c < END_OF_ARABIC ? 70 : 100;
}

static gunichar shown(const char *text)
{
    gunichar c = g_utf8_get_char(text);
    bool ends_line = c == 0x2028 || c == 0x2029;
    return g_unichar_iscntrl(c) || ends_line || c == 0xFFFE || c == 0xFFFF ? '?' : c;
}

/* The end of the longest start of the text that fits, which has at least one character. */
static const char *fitting_end(const char *text, double room)
{
    const char *end = text,
               *last = text + strnlen(text, HUBTAIL_LINE_BYTES - CHARACTER_BYTES - sizeof ELLIPSIS);
    for (; end < last; end = g_utf8_next_char(end)) {
        room -= character_width(shown(end));
        if (room < 0 && end > text)
            break;
    }
    return end;
}

/* The last place up to `end` that is between words, or else `end`. */
static const char *word_end(const char *text, const char *end)
{
    for (const char *at = end; at > text; at = g_utf8_prev_char(at)) {
        bool may_start_line = *at == ' ' || g_unichar_iswide(g_utf8_get_char(at));
        if (at[-1] != ' ' && (may_start_line || at[-1] == '-' || at[-1] == '/'))
            return at;
    }
    return end;
}

static void add_line(hubtail_text_block *block, const char *text, const char *end, bool cut)
{
    char *out = block->lines[block->num_lines++];
    int width = cut ? ELLIPSIS_WIDTH : 0;
    for (; text < end; text = g_utf8_next_char(text)) {
        width += character_width(shown(text));
        out += g_unichar_to_utf8(shown(text), out);
    }
    g_strlcpy(out, cut ? ELLIPSIS : "", sizeof ELLIPSIS);
    block->width = fmax(block->width, width * HUBTAIL_FONT_SIZE / 100);
}

hubtail_text_block hubtail_break_lines(const char *text, double width, int most_lines)
{
    hubtail_text_block block = {0};
    double room = 100 * width / HUBTAIL_FONT_SIZE;
    text = text ? text : "";
    do {
        const char *end = fitting_end(text, room);
        bool cut = *end && block.num_lines + 1 == most_lines;
        if (*end)
            end = cut ? fitting_end(text, room - ELLIPSIS_WIDTH) : word_end(text, end);
        add_line(&block, text, end, cut);
        text = end + strspn(end, " ");
    } while (*text && block.num_lines < most_lines);
    return block;
}
