#include "analyses/survey/spread.h"

static const double WIDTH = 0.25;

double hubtail_spread_edge(size_t bin)
{
    return 1 + WIDTH * (double)bin;
}

void hubtail_spread_add(hubtail_spread *spread, double exponent)
{
    if (!(exponent >= 1 && exponent < hubtail_spread_edge(HUBTAIL_SPREAD_BINS))) {
        spread->beyond++;
        return;
    }
    size_t bin = (size_t)((exponent - 1) / WIDTH);
    spread->counts[bin]++;
    if (bin >= spread->used)
        spread->used = bin + 1;
}
