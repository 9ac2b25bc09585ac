/* The whole API. core.h gives the conventions that every function follows. */
#ifndef HUBTAIL_HUBTAIL_H
#define HUBTAIL_HUBTAIL_H

#include <hubtail/alternatives.h>
#include <hubtail/api/call.h>
#include <hubtail/api/call_data.h>
#include <hubtail/attach.h>
#include <hubtail/attach_report.h>
#include <hubtail/bins.h>
#include <hubtail/cascade_check.h>
#include <hubtail/cascade_fit.h>
#include <hubtail/cascade_fit_report.h>
#include <hubtail/core.h>
#include <hubtail/degree_law.h>
#include <hubtail/degree_law_report.h>
#include <hubtail/degrees.h>
#include <hubtail/demo.h>
#include <hubtail/distribution.h>
#include <hubtail/figures.h>
#include <hubtail/fit.h>
#include <hubtail/fit/family.h>
#include <hubtail/fit/shifted.h>
#include <hubtail/frame.h>
#include <hubtail/graph.h>
#include <hubtail/grow.h>
#include <hubtail/grow_files.h>
#include <hubtail/grow_report.h>
#include <hubtail/growth_fit.h>
#include <hubtail/histogram.h>
#include <hubtail/network.h>
#include <hubtail/offspring.h>
#include <hubtail/output.h>
#include <hubtail/power_law.h>
#include <hubtail/read.h>
#include <hubtail/read_attach.h>
#include <hubtail/read_cascades.h>
#include <hubtail/read_network.h>
#include <hubtail/report.h>
#include <hubtail/simulate.h>
#include <hubtail/simulate_report.h>
#include <hubtail/summary.h>
#include <hubtail/survey.h>
#include <hubtail/survey_files.h>
#include <hubtail/tail_index.h>
#include <hubtail/tree.h>

#endif
