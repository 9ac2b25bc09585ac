#include <glib.h>
#include <hubtail/read_network.h>
#include <inttypes.h>
#include <pthread.h>

#include "check.h"
#include "io/stream/source.h"
#include "polls.h"
#include "scratch_file.h"

/* "FORMAT NODES: 0-1*WEIGHT@LAYER ... | SIDES", with > for a directed edge; or the message. */
static char *describe(const char *path, const hubtail_network_options *options)
{
    hubtail_network_input input;
    hubtail_error err;
    if (hubtail_read_network(path, options, NULL, &input, &err) != HUBTAIL_OK)
        return g_strconcat("!", err.message, NULL);
    const hubtail_full_network *n = &input.network;
    GString *text = g_string_new(hubtail_network_format_name(input.format));
    g_string_append_printf(text, " %" PRIu64 ":", n->nodes);
    for (size_t i = 0; i < n->edges; i++) {
        g_string_append_printf(text, " %u%c%u", n->ends[2 * i], n->directed ? '>' : '-',
                               n->ends[2 * i + 1]);
        if (n->weights)
            g_string_append_printf(text, "*%g", n->weights[i]);
        if (n->layers)
            g_string_append_printf(text, "@%s", n->layer_names[n->layers[i]]);
    }
    for (size_t i = 0; n->sides && i < n->nodes; i++)
        g_string_append_printf(text, "%s%d", i ? "" : " | ", n->sides[i]);
    if (input.missing || input.unread_columns)
        g_string_append_printf(text, ", %" PRIu64 " missing, %zu unread", input.missing,
                               input.unread_columns);
    hubtail_network_input_clear(&input);
    return g_string_free(text, false);
}

#define MATRIX "%%MatrixMarket matrix coordinate "
#define GML(a, b, edge)                                                                            \
    "graph [ node [id 5 " a "] node [id 6 " b "] edge [source 6 target 5 " edge                    \
    "] edge [source 5 target 6] ]"

/* An expected text that starts with ! is part of a message. */
// clang-format off
static const struct {
    const char *file, *expected;
    hubtail_network_options options;
} EXAMPLES[] = {
    {"1 2\n2 3\n2 2\n", "table 3: 0-1 1-2 1-1", {0}},
    {"Weight,to,from,layer\n0.5,a,b,x\n9,,c,z\n-2,c,a,y\n", "table 3: 0-1*0.5@x 1-2*-2@y, 1 missing, 0 unread", {0}},
    {"from,to,weight,layer\na,b,,\n", "table 2: 0>1", {.weight = "none", .layer = "none", .direction = HUBTAIL_DIRECTED}},
    {"a,b,calls,kind\n1,2,3,4\n", "table 2: 0-1*3@4", {.weight = "calls", .layer = "kind"}},
    {"7 1 2 5\n8 2 3 6\n", "table 3: 0-1*5@7 1-2*6@8", {.weight = "4", .layer = "1"}},
    {"1 2 5\n2 3 6\n", "!--weight COLUMN, or give --weight none", {0}},
    {"1 2 5\n2 3 6\n", "table 3: 0-1 1-2", {.weight = "none"}},
    {"1 1\n1 2\n2 1\n", "table 4: 0-2 0-3 1-2 | 0011", {.bipartite = true}},
    {"from,to,weight\n1,2,3\n1,3,\n", "!line 3: the weight is missing", {0}},
    {"from,to,weight\n1,2,3\n1,3,inf\n", "!line 3: \"inf\"", {0}},
    {"from,to,layer\n1,2,a\n1,3,NA\n", "!line 3: the layer is missing", {0}},
    {"from,to\n1,2\n", "!take different ones", {.weight = "to"}},
    {"from,to\n1,2\n", "!--layer kind matches none", {.layer = "kind"}},
    {"degree,count\n1,2\n", "!they look like values", {0}},
    {"from,to\n", "!no nodes", {0}},
    {"1 2\n", "!not a known one", {.direction = 7}},
    {"# Directed graph\n# Nodes: 3 Edges: 1\n1 2 9\n", "SNAP 3: 0>1, 0 missing, 1 unread", {0}},
    {"# Nodes: 2 Edges: 1\n1 2\n", "SNAP 2: 0-1 | 01", {.bipartite = true}},
    {"% asym posweighted\n1 2 2.5 99\n", "KONECT 2: 0>1*2.5", {0}},
    {"% sym unweighted\n1 2 1 99\n", "KONECT 2: 0-1", {0}},
    {"% bip signed\n% 1 2 3\n1 1 -1\n", "KONECT 5: 0-1*-1 | 01110", {0}},
    {MATRIX "real symmetric\n3 3 1\n2 1 .25\n", "Matrix Market 3: 0-1*0.25", {0}},
    {MATRIX "integer general\n1 2 1\n1 1 4\n", "Matrix Market 3: 0-1*4 | 011", {0}},
    {MATRIX "pattern general\n2 2 1\n1 1\n", "Matrix Market 4: 0-1 | 0110", {.bipartite = true}},
    {MATRIX "pattern symmetric\n2 2 1\n2 1\n", "!leave out --bipartite", {.bipartite = true}},
    {MATRIX "pattern general\n2000000000 2000000000 1\n2 1\n", "!limit of 1e9", {0}},
    {GML("", "", "value 0.1"), "GML 2: 1-0*0.1 0-1*1", {0}},
    {GML("", "", "value 2 weight 3"), "GML 2: 1-0*3 0-1*1", {0}},
    {GML("", "", "value \"x\""), "GML 2: 1-0 0-1", {0}},
    {GML("", "", "kind \"x\""), "!edge 2: the layer is missing", {.layer = "kind"}},
    {GML("bipartite 1", "bipartite 0", ""), "GML 2: 1-0 0-1 | 10", {.bipartite = true}},
    {GML("type 1", "type 1", ""), "GML 2: 1-0 0-1", {0}},
    {GML("", "", ""), "!--bipartite needs the sides", {.bipartite = true}},
    {"<graphml><key id='w' for='edge' attr.name='weight' attr.type='double'><default>7</default></key>"
     "<key id='k' for='edge' attr.name='layer' attr.type='string'/>"
     "<key id='t' for='node' attr.name='type' attr.type='boolean'/><graph edgedefault='directed'>"
     "<node id='NA'><data key='t'>true</data></node><node id='b'><data key='t'>false</data></node>"
     "<edge source='b' target='NA'><data key='k'>x</data></edge></graph></graphml>", "GraphML 2: 1>0*7@x | 10", {0}},
    {"*Vertices 3 1\n*Edges\n1 2 2.5\n3 1\n", "Pajek 3: 0-1*2.5 2-0*1 | 011", {0}},
    {"*Vertices 3\n*Arcs :1 \"a b\"\n*Arcs :3\n1: 1 2 2 l \"x y\" [4]\n2 3 c Red\n2:3 1\n",
     "Pajek 3: 0>1*2@a b 1>2*1@3 2>0*1@2", {0}},
    {"<graphml><key id='k' for='edge' attr.name='weight' attr.type='short'/><graph>"
     "<edge source='a' target='b' directed='true'><data key='k'>7</data></edge></graph></graphml>",
     "GraphML 2: 0>1*7", {0}},
    {"graph [ directed 1; node [id 1] edge [source 1 target 1] ]", "GML 1: 0>0", {0}},
    {GML("", "", "weight 9 weight 1.E-07"), "GML 2: 1-0*1e-07 0-1*1", {0}},
    {"graph [ edge [target 5 source NA layer 1.0] edge [source 5.0 target 5 layer +1] node [] node [id 5] node [id NA] ]",
     "GML 3: 2-1@1 1-1@1", {0}},
    {"<graphml><graph><edge target='a' source='b' id='e'/><node id='1'/><node id='1.0'/><node id='1'/></graph></graphml>",
     "GraphML 4: 1-0@e", {.layer = "id"}},
    {"<graphml><key id='d1' for='edge' attr.name='weight' attr.type='double'/>"
     "<key id='d0' for='all' attr.name='weight' attr.type='long'><default>2</default></key>"
     "<key id='layer' attr.type='boolean'/><graph>"
     "<edge source='a' target='b'><data key='d0'>3</data><data key='layer'> True </data></edge>"
     "<edge source='a' target='b'><data key='d1'>0.5</data></edge>"
     "<edge source='a' target='b'><data key='d1'> </data></edge>"
     "<edge source='a' target='b'><data key='d1'>NaN</data></edge></graph></graphml>",
     "GraphML 2: 0-1*3@1 0-1*0.5@0 0-1*2@0 0-1*1@0", {0}},
    /* In the manner of graph-tool, Gephi and yEd. */
    {"<graphml><key id='key0' for='node' attr.name='pos' attr.type='vector_float' />"
     "<key id='key1' for='edge' attr.name='weight' attr.type='float' />"
     "<graph id='G' edgedefault='directed' parse.nodeids='canonical'><node id='n0'><data key='key0'>0x1p+0, 0x1p+1</data></node>"
     "<edge id='e0' source='n0' target='n1'><data key='key1'>0x1.8000000000000p+1</data></edge></graph></graphml>",
     "GraphML 2: 0>1*3", {0}},
    {"graph\n[\n Creator Gephi\n directed 0\n node\n [\n id a\n label \"a\"\n graphics\n [\n x -1.5E-4\n ]\n ]\n"
     " node\n [\n id b\n ]\n edge\n [\n id 7\n source b\n target a\n value 2.0\n ]\n]\n", "GML 2: 1-0*2", {0}},
    {"<graphml xmlns='http://graphml.graphdrawing.org/xmlns' xmlns:y='http://www.yworks.com/xml/graphml'>"
     "<key for='port' id='d0' yfiles.type='portgraphics'/><key for='node' id='d1' yfiles.type='nodegraphics'/>"
     "<key attr.name='weight' attr.type='double' for='edge' id='d2'><default xml:space='preserve'>4.0</default></key>"
     "<key for='graphml' id='d3' yfiles.type='resources'/><graph edgedefault='directed' id='G'>"
     "<node id='n0'><data key='d1'><y:ShapeNode><y:NodeLabel>A</y:NodeLabel></y:ShapeNode></data><port name='p'/></node>"
     "<node id='n1'/><edge id='e0' source='n1' target='n0' targetport='p'><data key='d2'/></edge></graph>"
     "<data key='d3'><y:Resources/></data></graphml>", "GraphML 2: 1>0*4", {0}},
    {"Creator\t\"yFiles\"\nVersion\t\"2.18\"\ngraph\n[\n\thierarchic\t1\n\tlabel\t\"\"\n\tdirected\t1\n"
     "node [ id 0 label \"a\nb\" LabelGraphics [ text \"a\" ] ] node [ id 1 ]\n"
     "edge [ source 1 target 0 label \"&Auml;&yuml;&#xE9;&#233;&QUOT;&#0;&c;&\" graphics [ Line [ point [ x 1.0 ] ] ] ] ]",
     "GML 2: 1>0@Äÿéé\"&#0;&c;&", {.layer = "label"}},
    {"*Vertices 2\n*Matrix\n0 3\n0 0\n", "Pajek 2: 0>1*3", {0}},
    {"*Vertices 3\n*Arcs :1 \"advice\"\n1 2\n*Arcslist :2\n3 1 2\n*Edges :1\n2 3 4\n",
     "Pajek 3: 0>1*1@advice 2>0*1@2 2>1*1@2 1>2*4@advice 2>1*4@advice", {0}},
};
// clang-format on

static void examples(G_GNUC_UNUSED void **state)
{
    size_t wrong = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(EXAMPLES); i++) {
        const char *expected = EXAMPLES[i].expected;
        g_autofree char *found = describe(scratch_text(EXAMPLES[i].file), &EXAMPLES[i].options);
        if (*expected == '!' ? *found != '!' || !strstr(found, expected + 1)
                             : strcmp(found, expected) != 0) {
            print_error("%s\ngave %s\nnot  %s\n", EXAMPLES[i].file, found, expected);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void a_block_may_end_anywhere(G_GNUC_UNUSED void **state)
{
    static const char *const files[][3] = {
        {"graph [\r\n",
         "# c\r\nnode [id 10]node[id \"b\"] edge [source 10 target b\r\nlayer \"é&amp;\" value "
         "2.5]\r\n]",
         "GML 2: 0-1*2.5@é&"},
        {"graph [\r\n", "# c\r\nlabel \"\r\n\"\r\n\r\n5", "line 6: "},
        {"<graphml><key id='layer' attr.type='string'/><graph>\r\n",
         "<edge source='€' target='\xE9'>\r\n<data key='layer'>€\r\n&lt;\xE9</data></edge><!-- > "
         "-->"
         "<node id='é'/><node id='€'/></graph></graphml>",
         "GraphML 2: 0-1@€ <é"},
        {"<graphml><graph>\r\n", "<node id='a'>\r\n<!--\r\n-->\r\n</node>\r\n<node/>", "line 6: "}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        for (size_t before = 0; before <= strlen(files[i][1]); before++) {
            int padding = (int)(HUBTAIL_SOURCE_BLOCK - strlen(files[i][0]) - before);
            g_autofree char *text =
                g_strdup_printf("%s%*s%s", files[i][0], padding, "", files[i][1]);
            g_autofree char *found = describe(scratch_text(text), NULL);
            if (!strstr(found, files[i][2]))
                fail_msg("%s, with %zu bytes in the first block", found, before);
        }
}

/* Returns the path if every reading was right. */
static void *read_often(void *path)
{
    for (int i = 0; i < 200; i++) {
        g_autofree char *found = describe(path, NULL);
        if (strcmp(found, "GML 2: 1-0*2 0-1*1") != 0)
            return NULL;
    }
    return path;
}

static void many_threads_at_once(G_GNUC_UNUSED void **state)
{
    void *path = (void *)scratch_text(GML("", "", "value 2")), *right[4];
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_often, path), 0);
    for (size_t i = 0; i < 4; i++)
        pthread_join(threads[i], &right[i]);
    for (size_t i = 0; i < 4; i++)
        assert_non_null(right[i]);
}

static void parsing_can_be_cancelled(G_GNUC_UNUSED void **state)
{
    const char *files[] = {GML("", "", ""), "<graphml><graph><node id='a'/></graph></graphml>",
                           "*Vertices 2\n*Edges\n1 2\n"};
    const hubtail_run run = {.progress = stop_in_stage, .user = "parsing"};
    hubtail_network_input input;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_int_equal(hubtail_read_network(scratch_text(files[i]), NULL, &run, &input, NULL),
                         HUBTAIL_ECANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples), cmocka_unit_test(a_block_may_end_anywhere),
        cmocka_unit_test(many_threads_at_once), cmocka_unit_test(parsing_can_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
