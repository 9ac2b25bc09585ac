/* Trees such as ((c,d)b,e)a; in which every node is a case. */
#ifndef HUBTAIL_ANALYSES_CASCADE_READ_NEWICK_H
#define HUBTAIL_ANALYSES_CASCADE_READ_NEWICK_H

#include <hubtail/read_cascades.h>

#include "io/table/table.h"

/* Reads the source of a table whose head has not been read, into input->cascades and ->labels. */
hubtail_status hubtail_newick_read(hubtail_table *file, const hubtail_run *run,
                                   hubtail_cascade_input *input, hubtail_error *err);

#endif
