/* How the files that a survey writes begin, so that a later survey of their folder knows them. */
#ifndef HUBTAIL_ANALYSES_SURVEY_FILES_MARKS_H
#define HUBTAIL_ANALYSES_SURVEY_FILES_MARKS_H

#define HUBTAIL_JOURNAL_MARK "hubtail survey journal "
#define HUBTAIL_SURVEY_TEXT_MARK "Scale-free survey of "
#define HUBTAIL_SURVEY_CSV_MARK "file,verdict,exponent,exponent_low,exponent_high,"
#define HUBTAIL_SURVEY_OLD_CSV_MARK "file,category,categories_met,nodes,edges," /* of 0.1.0 */

#endif
