/* Small files as people save them, and the sample or the message that each must give. */
#include <string.h>

#include "check.h"
#include "scratch_file.h"

typedef struct {
    const char *file;
    const char *expected; /* the whole sample, or ! and some words of the message */
    hubtail_sample_options options;
} example;

#define AS(name) .kind = HUBTAIL_SAMPLE_##name
#define STAR "edges 1*3 3" /* a hub and three leaves */
#define VALUES "values 1.5 2 30.25"
#define COUNTS "counts 1*80 2*12 5"

static void check_examples(const example *examples, size_t count)
{
    size_t wrong = 0;
    for (const example *e = examples; e < examples + count; e++) {
        const char *actual = describe_sample(scratch_text(e->file), &e->options);
        bool right = *e->expected == '!'
                         ? !strncmp(actual, "error", 5) && strstr(actual, e->expected + 1)
                         : strcmp(actual, e->expected) == 0;
        if (!right)
            print_error("%s\n  gave: %s\n  not:  %s\n", e->file, actual, e->expected);
        wrong += !right;
    }
    assert_int_equal(wrong, 0);
}

#define EXAMPLES(name, ...)                                                                        \
    static void name(void **state)                                                                 \
    {                                                                                              \
        (void)state;                                                                               \
        static const example examples[] = {__VA_ARGS__};                                           \
        check_examples(examples, COUNT(examples));                                                 \
    }

// clang-format off
EXAMPLES(separators_and_line_ends,
    {"1,2\n1,3\n1,4\n", STAR, {0}},
    {"1,2\r\n1,3\r1,4", STAR, {0}},
    {"1;2\n1;3\n1;4\n", STAR, {0}},
    {"1|2\n1|3\n1|4\n", STAR, {0}},
    {"1\t2\n1\t3\n1\t4\n", STAR, {0}},
    {"1 2\n1\t3\n1\t4\n", STAR, {0}},
    {"1\t2\n1\t3\n1 4\n", STAR, {0}},
    {"  1    2 \n  1 \t 3   \n1 4\n", STAR, {0}},
    {"1, 2\n1 , 3\n 1,4 \n", STAR, {0}},
    {"1,2,\n1,3,\n1,4,\n", STAR, {0}},
    {"from,to\n1,2,\n1,3\n1,4,,\n1,2\n", STAR, {0}},
    {"\xEF\xBB\xBF" "from,to\n1,2\n1,3\n1,4\n", STAR, {0}},
    {"sep=;\na,1;b,2\na,1;c,3\na,1;d,4\n", STAR, {0}},
    {"\n# a\n1,2\n\n \n,\n% b\n1,3\n#9,9\n  # c\n1,4\n\n", STAR, {0}},
    {"1 2 # first\n1 3\n1 4\n", STAR, {0}},
    {"1 2 {}\n1 3 {'a': 1, 'b': 2}\n1 4 {'a': 1, 'b': 2}\n", STAR, {0}},
    {"Room 1,Room 2\nRoom 1,Room 3\nRoom 1,Room 4\n", STAR, {0}},
    {"from,to,tags\n1,2,a;b\n1,3,a;c\n1,4,b;c\n", STAR, {0}})

EXAMPLES(quotes,
    {"\"from\",\"to\"\n\"1\",\"2\"\n1,\"3\"\n \"1\" ,\" 4\"\n", STAR, {0}},
    {"from,to\n\"Li, A\",b\n\"Li, A\",\"Li\"\n\"Li, A\",\"Li, B\"\n", STAR, {0}},
    {"from,to\n\"a\"\"\",b\n\"a\"\"\",a\n\"a\"\"\",\"a\"\",\"\"c\"\n", STAR, {0}},
    {"from,to,note\n1,2,\"x\n8,9\n# y\"\n1,3,\n1,4,z\n", STAR, {0}},
    {"\"New York\" b\n\"New York\" c\n\"New York\" New\n", STAR, {0}},
    {"from,to\n5\" disk,b\n5\" disk,c\n5\" disk,d\n", STAR, {0}},
    {"from,to\n\"#a\",b\n\"#a\",c\n\"#a\",#d\n", STAR, {0}},
    {"from,to\na,b\n#a,c\na,d\n", "!line 3: \"#a,c\" may be a row or a comment", {0}},
    {"from,to\n1,2\n1,3\n1,4\n\"1,5\n1,6\n", "!line 5: a quote opens here", {0}},
    {"from,to\na,b\n\"a,c\n\"a\",d\na,e\na,f\n", "!line 3: a quote is out of place", {0}},
    {"size,note\n1,\"a\nb\"\n2,c\nx,d\n4,e\n", "!line 5: \"x\" in column 1 is not a number", {0}})

EXAMPLES(titles_and_headers,
    {"TO,From\n2,1\n3,1\n4,1\n", "directed edges 0*3 3", {.direction = HUBTAIL_DIRECTED, .degree = HUBTAIL_DEGREE_OUT}},
    {"Source ID,weight,target_node\n1,.5,2\n1,2,3\n1,7,4\n", STAR, {0}},
    {"citing,paper\n1,2\n1,3\n1,4\n", STAR, {0}},
    {"My network\n\nfrom,to\n1,2\n1,3\n1,4\n", STAR, {0}},
    {"My network,\n,\nSource,Twitch\nRows,3\nfrom,to\n1,2\n1,3\n1,4\n1,4\n1,4\n", STAR, {0}},
    {"Exported,today\nfrom,to\na,b\na,c\na,d\n", STAR, {0}},
    {"Rows,3\n\n1,2\n1,3\n1,4\n", STAR, {0}},
    {"A list of edges\n\n1 2\n1 3\n1 4\n", STAR, {0}},
    {",,\n,from,to\n,1,2\n,1,3\n,1,4\n", STAR, {0}},
    {"from,to,weight\n,,-\na,b,1\na,c,2\na,d,3\n", STAR, {0}},
    {"size\n(km)\n1.5\n2\n30.25\n", VALUES, {0}},
    {"City population\n1.5\n2\n30.25\n", VALUES, {0}},
    {"value,count,note\n1,80\n2,12\n5,1\n", COUNTS, {0}},
    {"# value count\n1 80\n2 12\n5 1\n", COUNTS, {0}},
    {"a,b\na,c\na,d\n", STAR, {0}},
    {"to,be\nto,go\nto,do\n", STAR, {0}},
    {"n1,n2\nn1,n3\nn1,n4\n", STAR, {0}},
    {"gene1,gene2\nabc,def\nabc,ghi\nabc,jkl\n", "!the columns are \"gene1\", \"gene2\"", {0}},
    {"host,guest\nH1,G2\nH1,G3\nH1,G4\n", STAR, {AS(EDGES)}},
    {"actor,film\na,b\na,c\na,d\n", STAR, {.source = "Actor"}},
    {"a,b,\na,c,2\na,d,3\n", STAR, {AS(EDGES)}},
    {"city,size\na,1\nb,2\nTotal,3\n", "!line 4: the row looks like a total", {0}},
    {"word,size\na,1\ntotal,2\nb,3\n", "values 1 2 3", {0}})

EXAMPLES(row_indexes,
    {"\"\",\"x\"\n\"1\",1.5\n\"2\",2\n\"3\",30.25\n", VALUES, {0}},
    {"\"\",\"x\"\n\"Oslo\",1.5\n\"Rome\",2\n\"Bern\",30.25\n", VALUES, {0}},
    {"\"x\"\n\"1\" 1.5\n\"2\" 2\n\"3\" 30.25\n", VALUES, {0}},
    {",0\n0,1.5\n1,2\n2,30.25\n", VALUES, {0}},
    {",x\n7,1.5\n3,2\n9,30.25\n", VALUES, {0}},
    {",0,1\n0,1,2\n1,1,3\n2,1,4\n", STAR, {0}},
    {"Unnamed: 0,from,b\n0,1,2\n1,1,3\n2,1,4\n", STAR, {0}},
    {"from to\n1 a b\n2 a c\n3 a d\n", STAR, {0}},
    {",from,to\n0,a,b\n1,a,c\n2,a,d\n", STAR, {0}},
    {",a,b\n0,9,1.5\n1,9,2\n2,9,30.25\n", VALUES, {.column = "3"}})

EXAMPLES(numbers,
    {"+1.5\n2.\n3025e-2\n", VALUES, {0}},
    {"-3\n0\n\u22122\n", "values -3 -2 0", {0}},
    {"1\nNA\n2\nnan\n#N/A\n\"\"\n\n", "values 1 2, 4 missing", {0}},
    {"NA\n1\n2\n", "values 1 2, 1 missing", {0}},
    {"id;size\na;1,5\nb;2\nc;30,25\n", VALUES, {0}},
    {"id;size\na;1.5\nb;2\nc;30.25\n", VALUES, {0}},
    {"id;size\na;1,234\nb;2\n", "values 1.234 2", {0}},
    {"id;size\na;1.234\nb;2,5\n", "values 2.5 1234", {0}},
    {"id;size\na;1.234\nb;2\n", "!line 2: \"1.234\" in column 2 may have a thousands separator", {0}},
    {"size\n\"1,234\"\n2\n", "!line 2: \"1,234\" may have a thousands separator", {0}},
    {"size\n\"1,234\"\n\"1,234,567\"\n", "values 1234 1234567", {0}},
    {"id,size\na,1 234\nb,5\u202F678.5\nc,1'000\n", "values 1000 1234 5678.5", {0}},
    {"size\n1,5\n2\n30,25\n", VALUES, {0}},
    {"size\n1 234\n12 000\n5\n", "values 5 1234 12000", {0}},
    {"size\n1,5\n2,5\n", "!line 2: \"1,5\" may be one number or several cells", {0}},
    {"3,05\n2,5\n", "!line 1: \"3,05\" may be one number or several cells", {0}},
    {"size\n1,5\n2,5\n", "values 1.5 2.5", {AS(VALUES)}},
    {"sep=;\n1,500\n2,250\n", "values 1.5 2.25", {0}},
    {"id;size\na;1.5\nb;2,5\n", "!line 3: \"2,5\" in column 2 does not fit the decimal points", {0}},
    {"1\n2\nabc\n4\n", "!line 3: \"abc\" is not a number", {0}},
    {"1\n2\n0x10\n4\n", "!line 3: \"0x10\" is not a number", {0}},
    {"1\n2\n#DIV/0!\n4\n", "!line 3: \"#DIV/0!\" is not a number", {0}},
    {"inf\n1\n2\n", "!line 1: \"inf\" is not a number", {0}},
    {"<5\n7\n9\n", "!line 1: \"<5\" is not a number", {0}},
    {"size\nabc\n1\n2\n", "!line 2: \"abc\" is not a number", {0}},
    {"1\n2\n\xFF\x1B\n4\n", "!line 3: \"\uFFFD \" is not a number", {0}},
    {"1\n1e999\n", "!line 2: \"1e999\" is outside the range", {0}},
    {"1\n1e-999\n", "!line 2: \"1e-999\" is outside the range", {0}})

EXAMPLES(histograms,
    {"Frequency\tDegree\n80\t1\n12\t2\n1\t5\n", COUNTS, {0}},
    {"k,counts\n5,1.0\n1,8e1\n2,10\n2,2\n9,0\n", COUNTS, {0}},
    {"degree,nodes\n1,80\n2,12\n5,1\n", COUNTS, {0}},
    {"1,80\n2,12\n5,1\n", COUNTS, {AS(COUNTS)}},
    {"  80 1\n  12 2\n   1 5\n", COUNTS, {.count = "1"}},
    {"a,b,c\n0,80,1\n0,12,2\n0,1,5\n", COUNTS, {.column = "c", .count = "b"}},
    {"value,count\n1,80\n2,12\n5,1\n", COUNTS, {.column = "value"}},
    {"value,count\n1,80\n2,12\n5,1\n", "values 1 12 80", {.column = "count"}},
    {"value,count\n1,80\n2,12\n5,1\n", "values 1 2 5", {AS(VALUES)}},
    {"value,count\n1,\"90,000\"\n2,12\n", "counts 1*90000 2*12", {0}},
    {"value,count\n1,3\nNA,4\n5,\n", "counts 1*3, 5 missing", {0}},
    {"value,count\n1,9007199254740992\n", "counts 1*9007199254740992", {0}},
    {"value,count\n1,9007199254740993\n", "!line 2: \"9007199254740993\" in column 2 is above the limit", {0}},
    {"value,count\n1,9e15\n2,9e15\n", "!hubtail-", {0}},
    {"value,count\n1,2.5\n", "!line 2: \"2.5\" in column 2 is not a count", {0}},
    {"value,count\n1,-2\n", "!line 2: \"-2\" in column 2 is not a count", {0}},
    {"value,count\n1,0\n", "!every count is 0", {0}})

EXAMPLES(ids,
    {"1,2\n1.0,3\n1e+00,4.00\n", STAR, {0}},
    {"from,to\n100000,2\n1e+05,3\n1.000000000000000000e+05,4\n", STAR, {0}},
    {"from,to\n7,07\n7,007\n7,7e0\n", STAR, {0}},
    {"1,-2\n1,18446744073709551615\n1,18446744073709551616\n", STAR, {0}},
    {"from,to\nann,Ann\nann,Na\nann,annabelle\n", STAR, {0}},
    {"from,to\n12,\"12,000\"\n12,12.5\n12,120\n", STAR, {0}},
    {"1,2\n2,1\n1,1\n1,3\n1,4\n1,4\n", STAR, {0}},
    {"1,2\n2,1\n1,3\n", "directed edges 1 2 3", {.direction = HUBTAIL_DIRECTED}},
    {"1,2\n3,2\n", "directed edges 0*2 2", {.direction = HUBTAIL_DIRECTED, .degree = HUBTAIL_DEGREE_IN}},
    {"parent,child\nNA,a\na,b\n,c\n", "edges 0 1*2, 2 missing", {0}},
    {"parent,child\n,0\n0,1\n1,2\n", "edges 1*2 2, 1 missing", {0}},
    {"\"from\",\"to\"\n\"\",\"a\"\n\"a\",\"b\"\n", "edges 1*2, 1 missing", {0}},
    {"from,to\n1,\n2,\n", "!no row has both ends", {0}},
    {"from,to\n1,2\n1,3\nfrom,to\n1,4\n1,5\n", "!line 4: the header comes again", {0}},
    {"from,to\n1,2\n1,3\nx,4\n1,4\n1,5\n", "!line 4: \"x\" is text among ids that are numbers", {0}},
    {"from,to\n1,2\n1,3\n1,x\n", STAR, {AS(EDGES)}},
    {"from,to\n1,2\n1,1.23457E+17\n", "!line 3: \"1.23457E+17\" in column 2 is an id that a spreadsheet has rounded", {0}})

EXAMPLES(declared_formats,
    {"# Directed graph: x\n# FromNodeId\tToNodeId\n1\t2\n2\t1\n1\t3\n", "directed edges 1 2 3", {0}},
{"# Directed graph: x\n1\t2\n2\t1\n", "directed edges 2*2", {.direction = HUBTAIL_DIRECTED}},
    {"# Directed graph: x\n1\t2\n2\t1\n", "edges 1*2", {.direction = HUBTAIL_UNDIRECTED}},
    {"# Undirected graph: x\n# Nodes: 5 Edges: 2\n1 2 9\n2 3 9\n", "edges 0*2 1*2 2", {0}},
    {"# Undirected graph: x\n# Nodes: 500 Edges: 900\n1 2\n2 3\n", "edges 1*2 2", {.dialect.anyway = true}},
    {"% asym posweighted\n% 2 4 4\n1 2\t0.5\n2 3\n", "directed edges 0 1*2 2", {0}},
    {"% sym unweighted\n1 2\n2 1\n", "edges 1*2", {0}},
    {"% bip unweighted\n1 1\n1 2\n1 3\n", STAR, {0}},
    {"%%MatrixMarket matrix coordinate real symmetric\n% c\n5 5 2\n2 1 .5\n3 2 1\n", "edges 0*2 1*2 2", {0}},
    {"%%MatrixMarket matrix coordinate pattern general\n1000000000000 1000000000000 1\n1 2\n", "directed edges 0*999999999998 1*2", {0}},
    {"%%MatrixMarket matrix coordinate pattern general\n1 3 3\n1 1\n1 2\n1 3\n", STAR, {0}},
    {"%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n", "!declares 3 entries, but has 1", {0}},
    {"%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n0 2\n", "!line 4: the entry is outside the 3 by 3 matrix", {0}},
    {"%%MatrixMarket matrix coordinate pattern general\n3 3\n1 2\n", "!line 2: \"3 3\" is not a matrix's", {0}},
    {"%%MatrixMarket matrix coordinate pattern general\n9999999999999999 3 1\n1 2\n", "!more nodes than the limit", {0}})

EXAMPLES(other_formats,
    {"%%MatrixMarket matrix array real general\n2 1\n1\n2\n", "!dense Matrix Market", {0}},
    {"digraph g {\n1 -> 2\n}\n", "!Graphviz", {0}},
    {"graph g {\n1 -- 2\n}\n", "!Graphviz", {0}},
    {"{\"nodes\": [1, 2]}\n", "!this is JSON", {0}},
    {"<!DOCTYPE html>\n", "!a web page", {0}},
    {"graph,tree\ngraph,path\ngraph,node\n", STAR, {0}})

EXAMPLES(questions_and_faults,
    {"", "!the file is empty", {0}},
    {"# nothing\n\n", "!no rows of data", {0}},
    {"from,to\n", "!no data below the header", {0}},
    {"x\nNA\nNA\n", "!every value is missing", {0}},
    {"1,80\n2,12\n5,1\n", "!--column 1 --count 2 for a histogram", {0}},
    {"1,80\n2,12\n5,1\n", "edges 1*4 2", {AS(EDGES)}},
    {"1 2 9\n1 3 9\n1 4 9\n", "!line 1: the table has 3 unnamed columns", {0}},
    {"1 2 9\n1 3 9\n1 4 9\n", STAR, {AS(EDGES)}},
    {"9 1 2\n9 1 3\n9 1 4\n", STAR, {.source = "2", .target = "3"}},
    {"3 0.5\n1 0.7\n", "!2 unnamed columns", {0}},
    {"x,y\n1,2\n", "!line 1: the columns are \"x\", \"y\"; say which to use: --column", {0}},
    {"source,weight\n1,2\n", "!the columns are", {0}},
    {"word,count\na,2\nb,1\n", "!the columns are", {0}},
    {"size,year\n5,1990\n2,1991\n", "values 2 5", {0}},
    {"node,degree\n1,5\n2,3\n", "values 3 5", {0}},
    {"x,y\n1,2\n", "!--column z matches none of them", {.column = "z"}},
    {"x,y\n1,2\n", "!--column 3 matches none of them", {.column = "3"}},
    {"x,y\n1,2\n", "!--column 0 matches none of them", {.column = "0"}},
    {"x,x\n1,2\n", "!--column x matches several", {.column = "x"}},
    {"x,X\n1,2\n", "values 2", {.column = "X"}},
    {"x,y\n1,2\n", "!holds the values with --column", {AS(VALUES)}},
    {"x,y\n1,2\n", "!give --source and --target", {.source = "x", .target = "1"}},
    {"1\n2\n", "!give --column and --count", {AS(COUNTS)}},
    {"from,to\n1,2\n1,3\n1,4\n1", "!line 5: the row ends before column 2", {0}},
    {"from,to\n1,2\n1,3,7\n1,4\n1,5\n", "!line 3: \"1,3,7\" has 3 cells, but the table has 2", {0}},
    {"a b size\n1 2 3\n1 3\n4 5 6\n7 8 9\n", "!line 3: \"1 3\" has 2 cells", {.column = "b"}},
    {"4\n1 2\n1 3\n1 4\n", "!line 1: \"4\" has 1 cell", {0}},
    {"1,2\n1,3\n", "!add --directed", {.degree = HUBTAIL_DEGREE_IN}},
    {"1,2\n", "!do not go with --undirected", {.direction = HUBTAIL_UNDIRECTED, .degree = HUBTAIL_DEGREE_IN}},
    {"1,2\n", "!--source is for an edge list, and does not go with --column", {.column = "1", .source = "2"}},
    {"1,2\n", "!--count is for a histogram", {AS(VALUES), .count = "2"}},
    {"1,2\n", "!not a known one", {.kind = 9}})
// clang-format on

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separators_and_line_ends),
        cmocka_unit_test(quotes),
        cmocka_unit_test(titles_and_headers),
        cmocka_unit_test(row_indexes),
        cmocka_unit_test(numbers),
        cmocka_unit_test(histograms),
        cmocka_unit_test(ids),
        cmocka_unit_test(declared_formats),
        cmocka_unit_test(other_formats),
        cmocka_unit_test(questions_and_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
