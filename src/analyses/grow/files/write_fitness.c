/* The CSV of the nodes' fitness. */
#include <hubtail/grow_files.h>

#include <string.h>

#include "analyses/grow/model.h"
#include "core/parallel.h"
#include "io/values/format_number.h"

enum { BLOCK_BYTES = 1 << 14 };

hubtail_status hubtail_write_fitness(const hubtail_grow_options *options, hubtail_output *output,
                                     const hubtail_run *run, hubtail_error *err)
{
    hubtail_grow_options settled;
    hubtail_status status = hubtail_grow_settle(options, run, &settled, err);
    hubtail_progress progress = {.run = run, .stage = "listing fitness", .total = options->nodes};
    hubtail_rng rng;
    hubtail_fitness_stream(options, &rng);
    char text[BLOCK_BYTES + 2 * HUBTAIL_NUMBER_BYTES + 2];
    for (uint64_t node = 0; node < options->nodes && status == HUBTAIL_OK;) {
        char *end = stpcpy(text, node ? "" : "node,fitness\n");
        for (; node < options->nodes && end < text + BLOCK_BYTES; node++) {
            end = hubtail_format_count(end, node);
            *end++ = ',';
            end = hubtail_format_exact(end, hubtail_next_fitness(&settled.fitness, node, &rng));
            *end++ = '\n';
        }
        status = hubtail_output_write(output, text, (size_t)(end - text), err);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&progress, node, err);
    }
    return status;
}
