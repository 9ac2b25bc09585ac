#include "render/draw/svg.h"

#include <math.h>
#include <stdlib.h>

#include "io/values/format_number.h"
#include "render/draw/draw.h"

typedef struct {
    hubtail_canvas canvas;
    FILE *stream;
    unsigned num_clips;
} svg_canvas;

static FILE *stream_of(hubtail_canvas *canvas)
{
    return ((svg_canvas *)canvas)->stream;
}

/* Writes the pattern with the next number, to two decimals, for each $. printf() would follow the
 * locale. */
static void print_numbers(FILE *stream, const char *pattern, const double *numbers)
{
    for (; *pattern; pattern++) {
        if (*pattern != '$') {
            fputc(*pattern, stream);
            continue;
        }
        long hundredths = lround(100 * *numbers++), fraction = labs(hundredths) % 100;
        char text[HUBTAIL_NUMBER_BYTES + 4] = "-";
        char *end = hubtail_format_count(text + (hundredths < 0), labs(hundredths) / 100);
        if (fraction) {
            *end++ = '.';
            *end++ = (char)('0' + fraction / 10);
        }
        if (fraction % 10)
            *end++ = (char)('0' + fraction % 10);
        fwrite(text, 1, end - text, stream);
    }
}

#define PRINT(stream, pattern, ...) print_numbers(stream, pattern, (const double[]){__VA_ARGS__})

static void move(hubtail_canvas *canvas, hubtail_point to)
{
    PRINT(stream_of(canvas), canvas->has_path ? "M$ $" : "<path d=\"M$ $", to.x, to.y);
}

static void line(hubtail_canvas *canvas, hubtail_point to)
{
    PRINT(stream_of(canvas), "L$ $", to.x, to.y);
}

static void close_path(hubtail_canvas *canvas)
{
    fputc('z', stream_of(canvas));
}

static void circle(hubtail_canvas *canvas, hubtail_point centre, double radius)
{
    move(canvas, (hubtail_point){centre.x + radius, centre.y});
    for (int side = -1; side <= 1; side += 2)
        PRINT(stream_of(canvas), "a$ $ 0 0 1 $ 0", radius, radius, 2 * side * radius);
    close_path(canvas);
}

static void print_stroke(FILE *stream, const hubtail_ink *ink)
{
    fprintf(stream, " stroke=\"#%06x\"", ink->stroke);
    PRINT(stream, " stroke-width=\"$\"", ink->width);
    if (ink->round_ends)
        fputs(" stroke-linecap=\"round\"", stream);
    for (int i = 0; i < ink->num_dashes; i++)
        PRINT(stream, i ? " $" : " stroke-dasharray=\"$", ink->dashes[i]);
    if (ink->num_dashes)
        fputc('"', stream);
}

static void paint(hubtail_canvas *canvas, const hubtail_ink *ink)
{
    FILE *stream = stream_of(canvas);
    fprintf(stream, ink->opacity > 0 ? "\" fill=\"#%06x\"" : "\" fill=\"none\"", ink->fill);
    if (ink->opacity > 0 && ink->opacity < 1)
        PRINT(stream, " fill-opacity=\"$\"", ink->opacity);
    if (ink->width > 0)
        print_stroke(stream, ink);
    fputs("/>\n", stream);
}

static void text(hubtail_canvas *canvas, const hubtail_text_line *words)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    FILE *stream = stream_of(canvas);
    PRINT(stream,
          words->upwards ? "<text transform=\"translate($ $) rotate(-90)\""
                         : "<text x=\"$\" y=\"$\"",
          words->at.x, words->at.y);
    g_autofree char *escaped = g_markup_escape_text(words->text, -1);
    fprintf(stream, "%s%s xml:space=\"preserve\">%s", anchors[words->anchor],
            words->bold ? " font-weight=\"bold\"" : "", escaped);
    if (words->exponent) {
        PRINT(stream, "<tspan dy=\"$\" font-size=\"$\">", -HUBTAIL_EXPONENT_RISE,
              HUBTAIL_EXPONENT_SIZE);
        fprintf(stream, "%s</tspan>", words->exponent);
    }
    fputs("</text>\n", stream);
}

static void begin_group(hubtail_canvas *canvas, hubtail_point shift, const hubtail_box *clip)
{
    svg_canvas *svg = (svg_canvas *)canvas;
    if (clip) {
        fprintf(svg->stream, "<clipPath id=\"clip%u\">", ++svg->num_clips);
        PRINT(svg->stream, "<rect x=\"$\" y=\"$\" width=\"$\" height=\"$\"/></clipPath>\n",
              clip->left, clip->top, clip->width, clip->height);
    }
    fprintf(svg->stream, clip ? "<g clip-path=\"url(#clip%u)\"" : "<g", svg->num_clips);
    bool moved = shift.x != 0 || shift.y != 0;
    PRINT(svg->stream, moved ? " transform=\"translate($ $)\">\n" : ">\n", shift.x, shift.y);
}

static void end_group(hubtail_canvas *canvas)
{
    fputs("</g>\n", stream_of(canvas));
}

void hubtail_print_svg(FILE *stream, const GPtrArray *figures)
{
    static const hubtail_back_end back_end = {move,  line, close_path,  circle,
                                              paint, text, begin_group, end_group};
    hubtail_box sheet = hubtail_sheet_box(figures);
    /* Without geometricPrecision, a browser may round each letter's width to whole pixels. */
    PRINT(stream,
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"$pt\" height=\"$pt\" "
          "viewBox=\"0 0 $ $\" font-family=\"" HUBTAIL_FONT_FAMILIES
          ",sans-serif\" font-size=\"$\" "
          "text-rendering=\"geometricPrecision\" stroke-linejoin=\"round\">\n"
          "<rect width=\"$\" height=\"$\" fill=\"#ffffff\"/>\n",
          sheet.width, sheet.height, sheet.width, sheet.height, HUBTAIL_FONT_SIZE, sheet.width,
          sheet.height);
    svg_canvas svg = {.canvas.back_end = &back_end, .stream = stream};
    hubtail_draw_sheet(&svg.canvas, figures);
    fputs("</svg>\n", stream);
}
