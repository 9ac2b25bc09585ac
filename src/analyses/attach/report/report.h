/* The parts of the report on how a network grew. Each reads the tree that attach.c builds. */
#ifndef HUBTAIL_ANALYSES_ATTACH_REPORT_REPORT_H
#define HUBTAIL_ANALYSES_ATTACH_REPORT_REPORT_H

#include <hubtail/attach_report.h>

#include "render/report.h"

/* Sets "models", from fits to the whole history or to a window. */
void hubtail_describe_attach_models(json_t *tree, const hubtail_attach_fit *fits,
                                    const hubtail_attach_options *options);

/* A new array of the estimates of one of those models, but for the kernel's. Each has its "name"
 * and "estimate" as members, where a pattern can reach them whatever the name holds. */
json_t *hubtail_list_estimates(const json_t *model);

/* The member of "models" at this place in the ranking; NULL past the last. */
const json_t *hubtail_ranked_model(const json_t *tree, size_t place);

/* Sets "input" and the reader's options, and warns of what the reader left out. */
void hubtail_describe_timed_input(hubtail_report *report, const hubtail_timed_input *input);

/* One of the network's times: a number, or text if it is a date or too long for a double. */
void hubtail_put_time(json_t *tree, const char *path, const hubtail_timed_input *input,
                      double time);

/* Whether rows run both ways between many pairs, far more than chance would give. */
bool hubtail_often_reversed(const json_t *tree);

const char *hubtail_fitness_family_name(hubtail_fitness_family family);

/* What ages are counted in, such as "days", and its length in the network's times. */
const char *hubtail_age_unit(const hubtail_timed_input *input, double *length);

/* Adds fitness and aging to the logit and the joint model, and to that its offset. */
void hubtail_describe_node_effects(json_t *tree, const hubtail_timed_input *input,
                                   const hubtail_attach_result *result);

/* These take one of those two models. The first gives "fitness", "aging", "fitness and aging" or
 * NULL, and the others add sentences. */
const char *hubtail_effects_in_words(const json_t *model);
void hubtail_word_node_effects(GString *text, const json_t *model);
void hubtail_word_beta_without(GString *text, const json_t *model);

/* Sets the verdict, which describes this model. */
void hubtail_word_attach_verdict(json_t *tree, const hubtail_attach_result *result,
                                 hubtail_attach_model model);

/* `lacks_joint` says that the joint model was asked for, and could not be fitted. */
void hubtail_warn_of_attach(hubtail_report *report, bool lacks_joint);

hubtail_print_fn hubtail_print_attach;

#endif
