/* Fontconfig finds a font for each character, FriBidi orders those that read from the right, and
 * HarfBuzz turns each run of one font, script and direction into glyphs. */
#include "render/draw/cairo_text.h"

#include <math.h>
#include <stdlib.h>

#include <cairo-ft.h>
#include <fribidi.h>
#include <glib.h>
#include <hb.h>

#include "core/error.h"
#include "render/draw/canvas.h"
#include "render/draw/line_breaks.h"

enum { LONGEST = HUBTAIL_LINE_BYTES, UNITS_AN_EM = 2048 };

typedef struct {
    hb_font_t *shaper; /* NULL until the font is first needed */
    cairo_font_face_t *face;
} font;

struct hubtail_fonts {
    FcFontSet *sorted;
    font opened[];
};

/* False for a font that HarfBuzz cannot read, such as one of Type 1. */
static bool open_font(font *opened, FcPattern *pattern)
{
    if (!opened->shaper) {
        FcChar8 *path = (FcChar8 *)"";
        int index = 0; /* the upper half counts the named instances of a variable font from 1 */
        FcPatternGetString(pattern, FC_FILE, 0, &path);
        FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
        hb_blob_t *file = hb_blob_create_from_file((const char *)path);
        hb_face_t *face = hb_face_create(file, index & 0xFFFF);
        *opened = (font){hb_font_create(face), cairo_ft_font_face_create_for_pattern(pattern)};
        hb_face_destroy(face);
        hb_blob_destroy(file);
        hb_font_set_scale(opened->shaper, UNITS_AN_EM, UNITS_AN_EM);
        if (index >> 16)
            hb_font_set_var_named_instance(opened->shaper, (index >> 16) - 1);
    }
    return hb_face_get_glyph_count(hb_font_get_face(opened->shaper)) > 0;
}

/* The first that has the character, or NULL. */
static const font *font_for(hubtail_fonts *fonts, gunichar c)
{
    for (int i = 0; fonts->sorted && i < fonts->sorted->nfont; i++) {
        FcPattern *pattern = fonts->sorted->fonts[i];
        FcCharSet *has;
        if (FcPatternGetCharSet(pattern, FC_CHARSET, 0, &has) == FcResultMatch &&
            FcCharSetHasChar(has, c) && open_font(&fonts->opened[i], pattern))
            return &fonts->opened[i];
    }
    return NULL;
}

static hubtail_fonts *sort_fonts(FcConfig *config, const char *name)
{
    FcPattern *wanted = config ? FcNameParse((const FcChar8 *)name) : NULL;
    if (!wanted)
        return NULL;
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcFontSet *sorted = FcFontSort(config, wanted, FcFalse, NULL, &(FcResult){FcResultMatch});
    FcPatternDestroy(wanted);
    hubtail_fonts *fonts = calloc(1, sizeof *fonts + (sorted ? sorted->nfont : 0) * sizeof(font));
    if (fonts)
        fonts->sorted = sorted;
    else if (sorted)
        FcFontSetDestroy(sorted);
    return fonts;
}

/* The configuration is our own, so that the host's stays as it is. */
hubtail_status hubtail_find_fonts(hubtail_fonts **regular, hubtail_fonts **bold, hubtail_error *err)
{
    FcConfig *config = FcInitLoadConfigAndFonts();
    *regular = sort_fonts(config, HUBTAIL_FONT_FAMILIES ",sans");
    *bold = sort_fonts(config, HUBTAIL_FONT_FAMILIES ",sans:bold");
    if (config)
        FcConfigDestroy(config);
    if (!*regular || !*bold)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the list of fonts");
    if (!font_for(*regular, '?') || !font_for(*bold, '?'))
        return hubtail_fail(err, HUBTAIL_EIO,
                            "PDF and PNG need a font, and none is installed or there is no memory "
                            "for it; draw SVG, or on Debian install fonts-dejavu-core");
    return HUBTAIL_OK;
}

void hubtail_fonts_free(hubtail_fonts *fonts)
{
    for (int i = 0; fonts && fonts->sorted && i < fonts->sorted->nfont; i++) {
        hb_font_destroy(fonts->opened[i].shaper);
        cairo_font_face_destroy(fonts->opened[i].face);
    }
    if (fonts && fonts->sorted)
        FcFontSetDestroy(fonts->sorted);
    free(fonts);
}

/* Bytes of a line that are shaped together. */
typedef struct {
    const font *font;
    hb_script_t script;
    FriBidiLevel level; /* odd from right to left */
    unsigned start, end;
} run;

/* A mark stays with its letter, and punctuation takes the script of what it follows. */
static run run_of(hubtail_fonts *fonts, gunichar c, const run *before)
{
    run own = {.font = font_for(fonts, c),
               .script = hb_unicode_script(hb_unicode_funcs_get_default(), c)};
    if (before && (own.script == HB_SCRIPT_COMMON || own.script == HB_SCRIPT_INHERITED))
        own.script = before->script;
    if (before && g_unichar_iszerowidth(c))
        own.font = before->font;
    own.font = own.font ? own.font : font_for(fonts, '?');
    return own;
}

/* Gives the runs from left to right, and returns their number, or 0 for lack of memory. */
static int split_into_runs(hubtail_fonts *fonts, const char *text, run *runs)
{
    FriBidiChar characters[LONGEST] = {0};
    FriBidiStrIndex order[LONGEST], size = 0;
    run singles[LONGEST];
    for (const char *at = text; *at; at = g_utf8_next_char(at), size++) {
        characters[size] = g_utf8_get_char(at);
        order[size] = size;
        singles[size] = run_of(fonts, characters[size], size ? &singles[size - 1] : NULL);
        singles[size].start = at - text;
        singles[size].end = g_utf8_next_char(at) - text;
    }
    FriBidiCharType types[LONGEST];
    FriBidiBracketType brackets[LONGEST];
    FriBidiLevel levels[LONGEST];
    FriBidiParType base = FRIBIDI_PAR_LTR; /* as in SVG */
    fribidi_get_bidi_types(characters, size, types);
    fribidi_get_bracket_types(characters, size, types, brackets);
    if (!fribidi_get_par_embedding_levels_ex(types, brackets, size, &base, levels) ||
        !fribidi_reorder_line(0, types, size, 0, base, levels, NULL, order))
        return 0;
    int count = 0;
    for (int i = 0; i < size; i++) {
        run next = singles[order[i]], *last = &runs[MAX(count - 1, 0)];
        next.level = levels[order[i]];
        if (count && last->font == next.font && last->script == next.script &&
            last->level == next.level) {
            last->start = MIN(last->start, next.start);
            last->end = MAX(last->end, next.end);
        } else {
            runs[count++] = next;
        }
    }
    return count;
}

/* The clusters say which bytes the glyphs stand for, so that a PDF's text can be copied. */
static void show_glyphs(cairo_t *cr, const char *text, const run *part, const hb_glyph_info_t *info,
                        const cairo_glyph_t *glyphs, int size)
{
    cairo_text_cluster_t clusters[LONGEST] = {0};
    bool backward = part->level % 2;
    int count = 0;
    unsigned start = part->start;
    for (int i = 1; i <= size; i++) {
        unsigned next = i == size ? part->end : info[backward ? size - 1 - i : i].cluster;
        clusters[count].num_glyphs++;
        if (next > start)
            clusters[count++].num_bytes = (int)(next - start);
        start = next;
    }
    cairo_set_font_face(cr, part->font->face);
    cairo_show_text_glyphs(cr, text + part->start, (int)(part->end - part->start), glyphs, size,
                           clusters, count, backward ? CAIRO_TEXT_CLUSTER_FLAG_BACKWARD : 0);
}

static double show_run(cairo_t *cr, const char *text, const run *part, double unit,
                       hubtail_point at)
{
    hb_buffer_t *buffer = hb_buffer_create();
    hb_buffer_add_utf8(buffer, text, -1, part->start, (int)(part->end - part->start));
    hb_buffer_set_direction(buffer, part->level % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, part->script);
    bool shaped = hb_shape_full(part->font->shaper, buffer, NULL, 0, NULL) &&
                  hb_buffer_allocation_successful(buffer);
    int size = shaped ? (int)MIN(hb_buffer_get_length(buffer), LONGEST) : 0;
    const hb_glyph_info_t *info = hb_buffer_get_glyph_infos(buffer, NULL);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(buffer, NULL);
    cairo_glyph_t glyphs[LONGEST];
    double width = 0;
    for (int i = 0; i < size; i++) {
        glyphs[i] = (cairo_glyph_t){info[i].codepoint, at.x + width + unit * places[i].x_offset,
                                    at.y - unit * places[i].y_offset};
        width += unit * places[i].x_advance;
    }
    if (cr && size)
        show_glyphs(cr, text, part, info, glyphs, size);
    hb_buffer_destroy(buffer);
    return shaped ? width : NAN;
}

double hubtail_show_text(cairo_t *cr, hubtail_fonts *fonts, const char *text, double size, double x,
                         double y)
{
    run runs[LONGEST];
    int count = split_into_runs(fonts, text, runs);
    if (cr)
        cairo_set_font_size(cr, size);
    double width = count && !isnan(x) ? 0 : NAN;
    for (int i = 0; i < count && !isnan(width); i++)
        width += show_run(cr, text, &runs[i], size / UNITS_AN_EM, (hubtail_point){x + width, y});
    return width;
}
