#include "render/page.h"

void hubtail_print_heading(hubtail_page *page, const json_t *tree, const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);
    hubtail_say(text, tree, pattern);
    if (page->has_heading)
        hubtail_print_gap(page);
    page->has_heading = true;
    page->medium->heading(page, text->str);
}

void hubtail_print_paragraph(hubtail_page *page, const json_t *tree, const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const hubtail_speller *speller = &page->speller;
    (speller->spell ? hubtail_fill_marked : hubtail_fill)(text, tree, pattern);
    g_autofree char *spelt = speller->spell ? speller->spell(text->str, speller->spelling) : NULL;
    page->medium->paragraph(page, spelt ? spelt : text->str);
}

void hubtail_print_line(hubtail_page *page, const char *text)
{
    page->medium->line(page, text);
}

void hubtail_print_gap(hubtail_page *page)
{
    page->medium->gap(page);
}

static void print_verdict(hubtail_page *page, const json_t *tree, const char *pattern)
{
    g_autoptr(GString) heading = g_string_new(NULL);
    hubtail_fill(heading, tree, pattern);
    hubtail_print_heading(page, NULL, g_strdelimit(heading->str, "_", ' '));
    hubtail_print_paragraph(page, tree, "{verdict.text}");
}

void hubtail_print_verdict(hubtail_page *page, const json_t *tree)
{
    if (page->has_verdict)
        return;
    page->has_verdict = true;
    const json_t *family = hubtail_get(tree, "family");
    if (json_is_object(family)) {
        print_verdict(page, family, "Verdict on the {name} family: {verdict.code}");
        print_verdict(page, tree, "Verdict on the power law: {verdict.code}");
    } else {
        print_verdict(page, tree, "Verdict: {verdict.code}");
    }
}

void hubtail_print_rows(hubtail_page *page, const GString *rows, const char *alignment)
{
    hubtail_print_headed_rows(page, rows, alignment, 1);
}

void hubtail_print_headed_rows(hubtail_page *page, const GString *rows, const char *alignment,
                               size_t headers)
{
    page->medium->rows(page, rows->str, alignment, headers);
}

void hubtail_print_columns(hubtail_page *page, const hubtail_columns *table)
{
    page->medium->columns(page, table);
}
