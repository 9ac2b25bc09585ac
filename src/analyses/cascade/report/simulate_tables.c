/* Simulated trees as CSV. */
#include <hubtail/simulate_report.h>

#include <math.h>
#include <string.h>

#include "io/values/format_number.h"
#include "io/write/output.h"

enum {
    MAX_CELLS = HUBTAIL_NUM_STATISTICS + 3,
    ROW_BYTES = MAX_CELLS * (HUBTAIL_NUMBER_BYTES + 1),
    BLOCK_BYTES = 1 << 15
};

/* Returns where the next row goes, after emptying a block that has no room for it. */
static char *make_room(char *block, char *end, FILE *stream)
{
    if (end - block <= BLOCK_BYTES - ROW_BYTES)
        return end;
    fwrite(block, 1, end - block, stream);
    return block;
}

static char *put_cell(char *end, double value)
{
    *end++ = ',';
    return isnan(value) ? end : hubtail_format_exact(end, value);
}

hubtail_status hubtail_simulation_write_rows(const hubtail_simulation *simulation,
                                             hubtail_output *output, hubtail_error *err)
{
    FILE *stream = hubtail_output_stream(output);
    fputs("tree", stream);
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
        fprintf(stream, ",%s", hubtail_statistic_name(s));
    fputs(simulation->true_size ? ",true_size,true_width\n" : "\n", stream);

    char block[BLOCK_BYTES], *end = block;
    for (uint64_t i = 0; i < simulation->trees && !ferror(stream); i++) {
        end = hubtail_format_count(make_room(block, end, stream), i + 1);
        for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
            end = put_cell(end, simulation->statistics[s][i]);
        if (simulation->true_size)
            end = put_cell(put_cell(end, simulation->true_size[i]), simulation->true_width[i]);
        *end++ = '\n';
    }
    return hubtail_output_write(output, block, end - block, err);
}

static hubtail_status write_tree(void *output, uint64_t index, hubtail_tree tree,
                                 hubtail_error *err)
{
    FILE *stream = hubtail_output_stream(output);
    char block[BLOCK_BYTES], name[HUBTAIL_NUMBER_BYTES] = "";
    size_t length = hubtail_format_count(name, index + 1) - name;
    char *end = stpcpy(mempcpy(block, name, length), ",1,\n");
    for (uint32_t child = 1, parent = 0; child < tree.size; child++) {
        while (tree.first_child[parent + 1] <= child)
            parent++;
        end = make_room(block, end, stream);
        memcpy(end, name, sizeof name); /* a fixed length is faster */
        end[length] = ',';
        end = hubtail_format_count(end + length + 1, child + 1);
        *end++ = ',';
        end = hubtail_format_count(end, parent + 1);
        *end++ = '\n';
    }
    return hubtail_output_write(output, block, end - block, err);
}

hubtail_status hubtail_simulation_write_trees(hubtail_simulate_options *options,
                                              hubtail_output *output, hubtail_error *err)
{
    static const char header[] = "tree,child,parent\n";
    options->on_tree = write_tree;
    options->user = output;
    return hubtail_output_write(output, header, sizeof header - 1, err);
}
