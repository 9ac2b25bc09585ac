#include "analyses/cascade/estimate/surface.h"

#include <math.h>

#include "core/optimize/profile_interval.h"

/* Half the 95% point of chi-squared, on two degrees of freedom or on one. */
static double drop_of(const hubtail_surface *surface)
{
    return surface->joint ? log(20) : HUBTAIL_FALL_95;
}

typedef struct {
    const hubtail_surface *surface;
    double shape;
} slice;

static double slice_height(double log_mean, void *context)
{
    const slice *at = context;
    double height = at->surface->loglik(exp(log_mean), at->shape, at->surface->context);
    return isnan(height) ? -INFINITY : height;
}

static hubtail_curve curve_of(const hubtail_surface *surface, double (*height)(double, void *),
                              void *context)
{
    return (hubtail_curve){height, context, 1e-9 + 1e-13 * surface->events,
                           2 / sqrt(surface->events + 4)};
}

static hubtail_point peak_of(const hubtail_section *section)
{
    return section->peaks[section->peaks[1].height > section->peaks[0].height];
}

/* From the known sections on either side. */
static double guess_peak(const hubtail_surface *surface, double log_shape, int which)
{
    const hubtail_section *below = NULL, *above = NULL;
    for (size_t i = 0; i < surface->num_sections; i++) {
        const hubtail_section *known = &surface->sections[i];
        if (known->log_shape < log_shape && (!below || known->log_shape > below->log_shape))
            below = known;
        if (known->log_shape > log_shape && (!above || known->log_shape < above->log_shape))
            above = known;
    }
    if (!below || !above)
        return above ? above->peaks[which].x : log(surface->mean_guess);
    double way = (log_shape - below->log_shape) / (above->log_shape - below->log_shape);
    return below->peaks[which].x + way * (above->peaks[which].x - below->peaks[which].x);
}

/* Sections are kept while there is room; after that the last place is used over again. */
static hubtail_section *section_at(hubtail_surface *surface, double log_shape)
{
    for (size_t i = 0; i < surface->num_sections; i++)
        if (surface->sections[i].log_shape == log_shape)
            return &surface->sections[i];

    slice at = {surface, exp(log_shape)};
    hubtail_curve curve = curve_of(surface, slice_height, &at);
    hubtail_interval range = {log(surface->means.low), log(surface->means.high)};
    double critical = surface->log_critical;
    hubtail_section section = {.log_shape = log_shape, .ends = {NAN, NAN}};
    section.peaks[0] = section.peaks[1] = hubtail_maximise_on_line(
        &curve, (hubtail_interval){range.low, surface->two_peaks ? critical : range.high},
        guess_peak(surface, log_shape, 0));
    if (surface->two_peaks)
        section.peaks[1] = hubtail_maximise_on_line(
            &curve, (hubtail_interval){critical, range.high}, guess_peak(surface, log_shape, 1));
    surface->num_sections += surface->num_sections < HUBTAIL_MAX_SECTIONS;
    surface->sections[surface->num_sections - 1] = section;
    return &surface->sections[surface->num_sections - 1];
}

static double profile_height(double log_shape, void *surface)
{
    return peak_of(section_at(surface, log_shape)).height;
}

void hubtail_surface_fit(hubtail_surface *surface)
{
    hubtail_curve profile = curve_of(surface, profile_height, surface);
    hubtail_point grid[HUBTAIL_MAX_SHAPES] = {0};
    size_t n = surface->num_shapes;
    surface->num_sections = 0;
    for (size_t i = n; i-- > 0;) {
        grid[i].x = log(surface->shapes[i]);
        grid[i].height = profile_height(grid[i].x, surface);
    }
    hubtail_point peak = hubtail_maximise_among(&profile, grid, n), low = peak, high = peak;
    surface->top = peak.height;
    surface->log_shape = peak.x;
    surface->log_mean = peak_of(section_at(surface, peak.x)).x;

    double level = peak.height - drop_of(surface);
    for (size_t i = 0; i < n; i++) {
        if (grid[i].height > level && grid[i].x < low.x)
            low = grid[i];
        if (grid[i].height > level && grid[i].x > high.x)
            high = grid[i];
    }
    profile.step = fmax(profile.step, 0.1);
    surface->log_shapes.low = hubtail_profile_end(&profile, low, peak.height, level, grid[0].x);
    surface->log_shapes.high =
        hubtail_profile_end(&profile, high, peak.height, level, grid[n - 1].x);
}

double hubtail_surface_end(hubtail_surface *surface, double log_shape, int side)
{
    hubtail_section *section = section_at(surface, log_shape);
    if (isnan(section->ends[side])) {
        slice at = {surface, exp(log_shape)};
        hubtail_curve curve = curve_of(surface, slice_height, &at);
        double level = surface->top - drop_of(surface);
        hubtail_point peak = peak_of(section);
        section->ends[side] = hubtail_profile_end(
            &curve, section->peaks[side].height > level ? section->peaks[side] : peak, peak.height,
            level, log(side ? surface->means.high : surface->means.low));
    }
    return section->ends[side];
}

typedef struct {
    hubtail_surface *surface;
    hubtail_surface_fn *quantity; /* NULL for the log of the mean */
    int side;
} border;

static double border_height(double log_shape, void *context)
{
    const border *edge = context;
    double value = hubtail_surface_end(edge->surface, log_shape, edge->side);
    if (edge->quantity)
        value = edge->quantity(exp(value), exp(log_shape), NULL);
    return edge->side ? value : -value;
}

double hubtail_surface_extreme(hubtail_surface *surface, hubtail_surface_fn *quantity, int side)
{
    border edge = {surface, quantity, side};
    hubtail_curve curve = {border_height, &edge, 1e-3 / sqrt(surface->events + 1e4), 0};
    hubtail_point points[HUBTAIL_MAX_SHAPES + 3] = {{.x = surface->log_shapes.low}};
    size_t n = 1;
    for (size_t i = 0; i < surface->num_shapes; i++) {
        double next = fmin(log(surface->shapes[i]), surface->log_shapes.high);
        if (points[n - 1].x < surface->log_shape && surface->log_shape < next)
            points[n++].x = surface->log_shape;
        if (points[n - 1].x < next)
            points[n++].x = next;
    }
    for (size_t i = 0; i < n; i++)
        points[i].height = border_height(points[i].x, &edge);
    double height = hubtail_maximise_among(&curve, points, n).height;
    return side ? height : -height;
}

hubtail_interval hubtail_surface_log_means(hubtail_surface *surface)
{
    return (hubtail_interval){hubtail_surface_extreme(surface, NULL, 0),
                              hubtail_surface_extreme(surface, NULL, 1)};
}
