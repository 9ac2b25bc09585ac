/* Times igraph's aging game, which its Python package lacks, and prints JSON.
 *
 *     igraph_aging NODES EDGES_PER_NODE AGING AGE_BINS
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include <igraph/igraph.h>

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    igraph_t graph;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    /* The weight is the whole degree times age^-aging. An error aborts. */
    igraph_barabasi_aging_game(&graph, strtol(argv[1], NULL, 10), strtol(argv[2], NULL, 10), NULL,
                               true, 1, -strtod(argv[3], NULL), strtol(argv[4], NULL, 10), 0, 0, 1,
                               1, false);
    clock_gettime(CLOCK_MONOTONIC, &end);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("{\"seconds\": %.9f, \"peak_bytes\": %ld, \"edges\": %ld}\n",
           (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec),
           1024 * usage.ru_maxrss, (long)igraph_ecount(&graph));
    igraph_destroy(&graph);
    return 0;
}
