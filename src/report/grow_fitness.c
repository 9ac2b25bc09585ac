/* The CSV of the nodes' fitness. */
#include <hubtail/grow_files.h>

#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "io/output.h"
#include "report/columns.h"

static hubtail_status write_table(const hubtail_grow_options *options, uint64_t *nodes,
                                  double *fitness, hubtail_output *output, hubtail_error *err)
{
    hubtail_status status = hubtail_grow_fitness(options, options->nodes, fitness, err);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t node = 0; node < options->nodes; node++)
        nodes[node] = node;
    const hubtail_columns table = {
        NULL, options->nodes, {{"node", NULL, nodes}, {"fitness", fitness, NULL}}};
    hubtail_print_csv(hubtail_output_stream(output), &table);
    fflush(hubtail_output_stream(output));
    return hubtail_output_check(output, err);
}

hubtail_status hubtail_write_fitness(const hubtail_grow_options *options, hubtail_output *output,
                                     hubtail_error *err)
{
    hubtail_status status =
        hubtail_check_memory(16 * (double)options->nodes, "listing the fitness", err);
    if (status != HUBTAIL_OK)
        return status;
    uint64_t *nodes = hubtail_allocate(options->nodes, sizeof *nodes);
    double *fitness = hubtail_allocate(options->nodes, sizeof *fitness);
    status = nodes && fitness ? write_table(options, nodes, fitness, output, err)
                              : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to list the fitness");
    free(nodes);
    free(fitness);
    return status;
}
