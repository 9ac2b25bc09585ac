/* The joint model's aging curve, and its nodes' fitnesses. */
#include <math.h>

#include "analyses/attach/report/figures.h"
#include "core/math/special.h"

enum { CLASSES = HUBTAIL_MAX_AGE_CLASSES, MOST_NODES = 1500 };

/* Wilson and Hilferty's approximation to an end of a Poisson mean's 95% interval. */
static double poisson_end(double count, double side)
{
    double shape = count + (side > 0);
    return shape * pow(1 - 1 / (9 * shape) + side * HUBTAIL_Z_95 / (3 * sqrt(shape)), 3);
}

void hubtail_add_aging_figure(hubtail_report *report, const hubtail_timed_input *input,
                              const hubtail_joint_fit *joint)
{
    double unit, age[CLASSES], fitted[CLASSES], seen[CLASSES], low[CLASSES], high[CLASSES];
    g_autofree char *label = g_strconcat("Age, in ", hubtail_age_unit(input, &unit), NULL);
    for (size_t i = 0; i < joint->num_ages; i++) {
        const hubtail_age_class *class = &joint->ages[i];
        double each = class->weight / class->expected, choices = (double)class->choices;
        age[i] = class->age / unit;
        fitted[i] = class->weight;
        seen[i] = each * choices;
        low[i] = each * poisson_end(choices, -1);
        high[i] = each * poisson_end(choices, 1);
    }
    hubtail_figure *figure = hubtail_figure_add(
        report,
        (hubtail_figure){
            .name = "aging",
            .title = "Aging",
            .caption = "A candidate's weight against its age, at a given degree and fitness. The "
                       "line is the joint model's curve, which is level if the data do not call "
                       "for aging. Each point is the curve times the choices made at those ages "
                       "over the choices expected, with a 95% interval for their count.",
            .x = {.label = label, .scale = HUBTAIL_LOG},
            .y = {.label = "Relative chance of being chosen", .scale = HUBTAIL_LOG}});
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_LINE, "Joint model", HUBTAIL_STYLE_FIT,
                                                joint->num_ages, .x = age, .y = fitted});
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_POINTS, "Observed", HUBTAIL_STYLE_DATA,
                                                joint->num_ages, .x = age, .y = seen, .low = low,
                                                .high = high});
}

/* A node's chance of being drawn is in proportion to its choices + 1, so the hubs all are. */
void hubtail_add_fitness_figure(hubtail_report *report, const hubtail_attach_result *result)
{
    double x[MOST_NODES], y[MOST_NODES], credit = 0;
    double cost = (double)(result->choices + result->num_candidates) / (MOST_NODES - 1);
    cost = result->num_candidates <= MOST_NODES ? 0 : cost;
    size_t size = 0;
    for (size_t i = 0; i < result->num_candidates && size < MOST_NODES; i++) {
        const hubtail_node_fitness *node = &result->candidates[i];
        if ((credit += fmin(node->choices + 1.0, cost)) < cost)
            continue;
        credit -= cost;
        x[size] = node->degree + 1.0;
        y[size++] = node->fitness;
    }
    g_autofree char *caption = g_strconcat(
        "Each node's fitness, as the mean given its choices, against its final degree. A node that "
        "had few chances to be chosen stays near the mean of 1.",
        cost > 0 ? " The nodes chosen most often are all drawn, and a sample of the rest." : "",
        NULL);
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = "fitness",
                                 .title = "Fitness",
                                 .caption = caption,
                                 .x = {.label = "Final degree + 1", .scale = HUBTAIL_LOG},
                                 .y = {.label = "Fitness", .scale = HUBTAIL_LOG}});
    hubtail_series_add(
        figure, (hubtail_series){HUBTAIL_RULES, NULL, HUBTAIL_STYLE_GUIDE, 1, .y = (double[]){1}});
    hubtail_series_add(
        figure, (hubtail_series){HUBTAIL_POINTS, NULL, HUBTAIL_STYLE_DATA, size, .x = x, .y = y});
}
