/* The kernels that the power and mixture models imply, on the scale of the free kernel. */
#ifndef HUBTAIL_ANALYSES_ATTACH_CURVES_H
#define HUBTAIL_ANALYSES_ATTACH_CURVES_H

#include <hubtail/attach.h>

/* The weight of each degree under HUBTAIL_ATTACH_POWER or HUBTAIL_ATTACH_MIXTURE, whose estimate
 * must be finite; the free kernel must have been fitted. A kernel is defined only up to a factor,
 * which is set to make the mean log ratio to the free kernel, over the choices, 0. */
void hubtail_kernel_curve(const hubtail_attach_result *result, hubtail_attach_model model,
                          const double *degrees, size_t size, double *weights);

#endif
