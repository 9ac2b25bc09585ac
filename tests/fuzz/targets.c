#include "targets.h"

#include <glib.h>
#include <hubtail/hubtail.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "analyses/cascade/report/tree_table.h"
#include "analyses/survey/files/journal.h"
#include "xml_twin.h"

typedef struct {
    char letters[16];
    const char *bytes;
    size_t size;
} input;

static const hubtail_run one_thread = {.threads = 1};

static bool has(const input *in, char letter)
{
    return strchr(in->letters, letter);
}

static const char *word_if(const input *in, char letter, const char *word)
{
    return has(in, letter) ? word : NULL;
}

/* The place, from 1, of the first of these letters that is set; or 0. */
static int choice(const input *in, const char *letters)
{
    const char *first = strpbrk(letters, in->letters);
    return first ? (int)(first - letters) + 1 : 0;
}

static hubtail_dialect dialect_of(const input *in)
{
    return (hubtail_dialect){.header = choice(in, "HN"),
                             .decimal = choice(in, ".,"),
                             .encoding = word_if(in, 'E', "cp1252"),
                             .member = word_if(in, 'M', "b.csv"),
                             .sheet = has(in, 'Q') ? "2" : word_if(in, 'q', "b")};
}

/* Puts the bytes in one of two files in memory, and returns its path. */
static const char *in_memory(size_t which, const char *bytes, size_t size)
{
    static int descriptors[2];
    static char paths[2][32];
    if (!*paths[which]) {
        descriptors[which] = memfd_create("input", 0);
        g_snprintf(paths[which], sizeof *paths, "/proc/self/fd/%d", descriptors[which]);
    }
    g_assert(pwrite(descriptors[which], bytes, size, 0) == (ssize_t)size);
    g_assert(ftruncate(descriptors[which], (off_t)size) == 0);
    return paths[which];
}

static const char *path_of(const input *in)
{
    return in_memory(0, in->bytes, in->size);
}

/* A failure has a message of one line, in UTF-8. */
static bool succeeded(hubtail_status status, const hubtail_error *err)
{
    g_assert(status == HUBTAIL_OK || (*err->message && !strchr(err->message, '\n') &&
                                      g_utf8_validate(err->message, -1, NULL)));
    return status == HUBTAIL_OK;
}

static void check_histogram(const hubtail_histogram *sample)
{
    uint64_t total = 0;
    for (size_t i = 0; i < sample->size; i++) {
        g_assert(isfinite(sample->values[i]) && sample->counts[i] > 0);
        g_assert(i == 0 || sample->values[i] > sample->values[i - 1]);
        total += sample->counts[i];
    }
    g_assert(total > 0 && total == sample->total && total <= HUBTAIL_MAX_COUNT);
}

static void check_ends(const uint32_t *ends, uint64_t edges, uint64_t nodes)
{
    for (uint64_t i = 0; i < 2 * edges; i++)
        g_assert(ends[i] < nodes);
}

static hubtail_sample_options sample_options(const input *in)
{
    return (hubtail_sample_options){.kind = choice(in, "vce"),
                                    .column = has(in, '2') ? "2" : word_if(in, 'x', "x"),
                                    .count = word_if(in, 'n', "n"),
                                    .direction = choice(in, "du"),
                                    .degree = choice(in, "io"),
                                    .dialect = dialect_of(in),
                                    .modes = choice(in, "b1"),
                                    .side = has(in, 'S') ? "source" : word_if(in, 'T', "2")};
}

static void read_sample(const input *in)
{
    const hubtail_sample_options options = sample_options(in);
    hubtail_histogram *sample;
    hubtail_sample_info info;
    hubtail_error err = {0};
    if (!succeeded(hubtail_read_sample(path_of(in), &options, &one_thread, &sample, &info, &err),
                   &err))
        return;
    check_histogram(sample);
    g_assert(info.kind != HUBTAIL_SAMPLE_EDGES || info.graph.nodes == sample->total ||
             (info.side && info.graph.nodes > sample->total));
    g_assert(g_utf8_validate(info.columns[0].name, -1, NULL));
    hubtail_histogram_free(sample);
}

static void read_bins(const input *in)
{
    const hubtail_sample_options options = sample_options(in);
    hubtail_bins *bins;
    hubtail_sample_info info;
    hubtail_error err = {0};
    if (!succeeded(hubtail_read_bins(path_of(in), &options, choice(in, "DC"), &one_thread, &bins,
                                     &info, &err),
                   &err))
        return;
    for (size_t i = 0; i < bins->size; i++)
        g_assert(isfinite(bins->edges[i]) && bins->edges[i] < bins->edges[i + 1]);
    hubtail_bins_free(bins);
}

/* A law or a fitness is a path or, with the letter a, the argument itself. That has no slash or
 * leading hyphen, and so names no other file. */
static char *argument_of(const input *in)
{
    if (!has(in, 'a'))
        return g_strdup(path_of(in));
    char *text = g_strdelimit(g_strndup(in->bytes, in->size), "/", '_');
    *text = *text == '-' ? '+' : *text;
    return text;
}

static void read_fitness(const input *in)
{
    const hubtail_dialect dialect = dialect_of(in);
    g_autofree char *text = argument_of(in);
    hubtail_fitness fitness;
    hubtail_error err = {0};
    if (succeeded(hubtail_read_fitness(text, &dialect, &one_thread, &fitness, &err), &err))
        hubtail_fitness_clear(&fitness);
}

static void read_law(const input *in)
{
    const hubtail_dialect dialect = dialect_of(in);
    g_autofree char *text = argument_of(in);
    hubtail_law *law;
    hubtail_error err = {0};
    if (succeeded(hubtail_read_law(text, &dialect, &one_thread, &law, &err), &err))
        free(law);
}

static void read_network(const input *in)
{
    const hubtail_network_options options = {.source = word_if(in, 's', "2"),
                                             .target = word_if(in, 't', "1"),
                                             .weight =
                                                 has(in, 'W') ? "none" : word_if(in, 'w', "3"),
                                             .layer = word_if(in, 'l', "kind"),
                                             .modes = choice(in, "b1"),
                                             .direction = choice(in, "du"),
                                             .dialect = dialect_of(in)};
    hubtail_network_input read;
    hubtail_error err = {0};
    if (!succeeded(hubtail_read_network(path_of(in), &options, &one_thread, &read, &err), &err))
        return;
    const hubtail_full_network *n = &read.network;
    check_ends(n->ends, n->edges, n->nodes);
    for (uint64_t i = 0; i < n->edges; i++) {
        g_assert(!n->weights || isfinite(n->weights[i]));
        g_assert(!n->layers || n->layers[i] < n->num_layers);
        g_assert(!n->sides || n->sides[n->ends[2 * i]] != n->sides[n->ends[2 * i + 1]]);
    }
    hubtail_network_input_clear(&read);
}

static void read_xml(const input *in)
{
    bool read;
    if (in->size > 2 && memcmp(in->bytes, "<r", 2) == 0 &&
        g_utf8_validate_len(in->bytes, in->size, NULL))
        g_assert(xml_twins_agree(path_of(in), in->bytes, in->size, &read));
}

static void read_start_graph(const input *in)
{
    hubtail_start_input start = {
        .path = path_of(in), .dialect = dialect_of(in), .directed = has(in, 'd')};
    hubtail_error err = {0};
    if (succeeded(hubtail_read_start_graph(&start, &one_thread, &err), &err))
        hubtail_start_input_clear(&start);
}

static void check_time(const hubtail_timed_input *read, double time)
{
    g_assert(isfinite(time) && *hubtail_time_format(read, time).text);
}

static void check_timed(const hubtail_timed_input *read)
{
    const hubtail_timed_edges *n = &read->network;
    for (uint64_t i = 0; i < 2 * n->edges; i++)
        g_assert(n->ends[i] < n->nodes ||
                 (i % 2 && !n->bipartite && n->ends[i] == HUBTAIL_NO_TARGET));
    for (uint64_t i = 0; n->times && i < n->edges; i++)
        check_time(read, n->times[i]);
    for (uint64_t node = 0; n->entries && node < n->nodes; node++)
        if (!isnan(n->entries[node]))
            check_time(read, n->entries[node]);
    if (n->has_history)
        check_time(read, n->history_end);
}

/* A node table follows a form feed. */
static void read_times(const input *in)
{
    const char *feed = memchr(in->bytes, '\f', in->size), *end = in->bytes + in->size;
    static const char *const histories[] = {NULL, "30%", "2", "01/02/2024"};
    const hubtail_timed_options options = {
        .source = word_if(in, 's', "1"),
        .time = has(in, '3') ? "3" : word_if(in, '0', "none"),
        .dialect = dialect_of(in),
        .date_order = choice(in, "dmy"),
        .modes = choice(in, "b1"),
        .entry = feed ? word_if(in, 'e', "entry") : NULL,
        .history = histories[choice(in, "%hD")],
        .keep_ids = has(in, 'k'),
        .features = feed && !has(in, 'F') ? "degree,x,same:group" : NULL,
        .node_table = feed ? in_memory(1, feed + 1, end - feed - 1) : NULL};
    const char *path = in_memory(0, in->bytes, (feed ? feed : end) - in->bytes);
    hubtail_timed_input read;
    hubtail_error err = {0};
    if (!succeeded(hubtail_read_timed_edges(path, &options, &one_thread, &read, &err), &err))
        return;
    check_timed(&read);
    hubtail_timed_input_clear(&read);
}

static void read_cascades(const input *in)
{
    const hubtail_cascade_fit_options fit = {.detection.kind = choice(in, "CI")};
    const hubtail_cascade_read_options options = {
        .kind = choice(in, "toslg"),
        .onset = word_if(in, 'O', "3,4"),
        .end = has(in, 'D') ? "2020-03-10" : word_if(in, 'e', "5"),
        .date_order = choice(in, "dmy"),
        .keep_labels = has(in, 'k'),
        .fit = fit.detection.kind ? &fit : NULL,
        .parent = word_if(in, '2', "2"),
        .tree = has(in, '3') ? "3" : word_if(in, '0', "none"),
        .no_parent = has(in, 'S') ? "self" : word_if(in, 'r', "root"),
        .first_parent = has(in, 'f'),
        .unlinked = has(in, 'u'),
        .dialect = dialect_of(in)};
    hubtail_cascade_input read;
    hubtail_error err = {0};
    if (!succeeded(hubtail_read_cascades(path_of(in), &options, &one_thread, &read, &err), &err))
        return;
    if (read.cascades->offspring)
        check_histogram(read.cascades->offspring);
    if (read.cascades->forest)
        g_assert(read.cascades->offspring && hubtail_forest_num_nodes(read.cascades->forest) ==
                                                 read.cascades->offspring->total);
    char *texts;
    for (size_t i = HUBTAIL_FIRST_LABEL; hubtail_tree_text_name(&read, i); i++)
        if (hubtail_tree_texts(&read, i, &texts, &(size_t){0}, NULL) == HUBTAIL_OK)
            free(texts);
    g_assert(!read.cascades->onsets ||
             (read.cascades->offspring &&
              read.cascades->onsets->size + options.unlinked >= read.cascades->offspring->total));
    hubtail_cascade_input_clear(&read);
}

static void read_journal(const input *in)
{
    hubtail_journal *journal;
    hubtail_error err = {0};
    if (succeeded(hubtail_journal_open(path_of(in), &journal, &err), &err))
        hubtail_journal_close(journal);
}

static void put_number(GString *bytes, uint64_t number, int size)
{
    for (int i = 0; i < size; i++)
        g_string_append_c(bytes, (char)(number >> 8 * i));
}

/* Adds a file to a zip archive, uncompressed, and to its directory. */
static void store(GString *zip, GString *directory, const char *name, const char *text)
{
    g_autoptr(GString) facts = g_string_new_len("\24\0\0\0\0\0\0\0\0\0", 10);
    put_number(facts, crc32(0, (const Bytef *)text, strlen(text)), 4);
    put_number(facts, strlen(text), 4);
    put_number(facts, strlen(text), 4);
    put_number(facts, strlen(name), 4);
    g_string_append_len(directory, "PK\1\2\24\0", 6);
    g_string_append_len(directory, facts->str, (gssize)facts->len);
    g_string_append_len(directory, (char[10]){0}, 10);
    put_number(directory, zip->len, 4);
    g_string_append(directory, name);
    g_string_append_len(g_string_append(zip, "PK\3\4"), facts->str, (gssize)facts->len);
    g_string_append(g_string_append(zip, name), text);
}

/* The input is a workbook's parts, with form feeds between them, since no change to a zip archive
 * would get past its checksums. One that is empty or left out is the usual. */
static void read_workbook(const input *in)
{
    static const char *const parts[][2] = {
        {"xl/a.xml", "<worksheet/>"},
        {"xl/strings.xml", "<sst><si><t>size</t></si></sst>"},
        {"xl/styles.xml", "<s><cellXfs><xf/><xf numFmtId='14'/></cellXfs></s>"},
        {"xl/book.xml", "<workbook><sheets><sheet name='a' r:id='a'/></sheets></workbook>"},
        {"xl/_rels/book.xml.rels",
         "<R><R Id='a' Target='a.xml'/><R Type='/styles' Target='styles.xml'/>"
         "<R Type='/sharedStrings' Target='strings.xml'/></R>"},
        {"_rels/.rels", "<R><R Type='/officeDocument' Target='xl/book.xml'/></R>"}};
    g_autofree char *text = g_strndup(in->bytes, in->size);
    g_auto(GStrv) given = g_strsplit(text, "\f", G_N_ELEMENTS(parts));
    g_autoptr(GString) zip = g_string_new(NULL);
    g_autoptr(GString) directory = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        store(zip, directory, parts[i][0],
              i < g_strv_length(given) && *given[i] ? given[i] : parts[i][1]);
    const size_t start = zip->len;
    g_string_append_len(zip, directory->str, (gssize)directory->len);
    g_string_append_len(zip, "PK\5\6\0\0\0\0", 8);
    put_number(zip, G_N_ELEMENTS(parts), 2);
    put_number(zip, G_N_ELEMENTS(parts), 2);
    put_number(zip, directory->len, 4);
    put_number(zip, start, 6);
    input packed = *in;
    packed.bytes = zip->str;
    packed.size = zip->len;
    (has(in, 'K') ? read_cascades : read_sample)(&packed);
}

/* A target's first reader whose letter is set, or that has none, takes the input. */
static const struct {
    const char *target;
    char letter;
    void (*read)(const input *);
} readers[] = {
    {"values", 'B', read_bins},      {"values", 'F', read_fitness},
    {"values", 0, read_sample},      {"networks", 'G', read_start_graph},
    {"networks", 'e', read_sample},  {"networks", 0, read_network},
    {"times", 0, read_times},        {"cascades", 'L', read_law},
    {"cascades", 0, read_cascades},  {"bytes", 'J', read_journal},
    {"bytes", 0, read_sample},       {"xml", 0, read_xml},
    {"workbooks", 0, read_workbook},
};

void fuzz_reader(const char *target, const char *bytes, size_t size)
{
    input in = {.bytes = bytes, .size = size};
    const char *end = size && *bytes == '!' ? memchr(bytes, '\n', size) : NULL;
    if (end) {
        memcpy(in.letters, bytes, MIN((size_t)(end - bytes), sizeof in.letters - 1));
        in.bytes = end + 1;
        in.size = bytes + size - in.bytes;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_strcmp0(target, readers[i].target) == 0 && has(&in, readers[i].letter)) {
            readers[i].read(&in);
            return;
        }
    g_error("there is no target %s", target);
}
