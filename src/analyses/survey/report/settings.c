/* What a journal's key holds beside the file: the options, the seed and a version. */
#include "analyses/survey/report/report.h"
#include "render/json.h"

/* This stands in place of the release's version, so that a release alone loses no work. Change it
 * when some file gets another row, beyond rounding and the luck of the bootstrap. */
static const char ROWS_VERSION[] = "journal 1, rows 4";

/* The keys of 0.1.0 also held its row for a small fixed network. A key is a digest, so finding
 * those rows takes the very same bytes. */
static const char PROBE_OF_0_1_0[] =
    "{'category':'weak','strict_category':'weak','categories_met':['weakest','weak'],'reason':'A "
    "power law is not rejected and covers 50 nodes or more in 2 of 3 degree sequences, but it als"
    "o has an exponent between 2 and 3 and loses to no alternative in only 1, which is under half"
    ".','error':null,'sequences':[{'name':'repeats merged, in-degree','nodes':400,'mean_degree':2"
    ".9075,'degrees':{'degree':[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,21,22,25,29,62,"
    "123],'count':[153,82,57,29,21,12,7,4,4,2,3,3,2,2,3,2,2,2,1,2,1,1,2,1,1,1]},'passes':{'P':tru"
    "e,'T':true,'A':true,'N':false},'power_law':{'xmin':3,'exponent':2.1410241093160223,'n_tail':"
    "108,'ks':0.04735794391396919,'span':41},'goodness_of_fit':{'p':0.27,'replicates':100},'alter"
    "natives':{'exponential':{'ratio':18.835066496693653,'p':0.1563293874289706},'lognormal':{'ra"
    "tio':-1.6871317550989617,'p':0.290221908365938},'weibull':{'ratio':-1.730421002962676,'p':0."
    "2873691308269427},'cutoff':{'ratio':-1.5993659396029671,'p':0.07369539236412684}},'favoured'"
    ":['cutoff']},{'name':'repeats merged, out-degree','nodes':400,'mean_degree':2.9075,'degrees'"
    ":{'degree':[0,1,2,3],'count':[1,3,28,368]},'passes':{'P':false,'T':true,'A':true,'N':false},"
    "'power_law':{'xmin':2,'exponent':2.672939325695518,'n_tail':396,'ks':0.48477880980280375,'sp"
    "an':1.5},'goodness_of_fit':{'p':0,'replicates':100},'alternatives':{'exponential':{'ratio':-"
    "102.59432158687957,'p':0},'lognormal':{'ratio':-530.4817834814586,'p':1.2563076233348092e-17"
    "7},'weibull':{'ratio':-530.4817834814584,'p':1.256307623335887e-177},'cutoff':{'ratio':-530."
    "4817834813546,'p':1.0077901989906856e-232}},'favoured':['exponential','lognormal','weibull',"
    "'cutoff']},{'name':'repeats merged, total degree','nodes':400,'mean_degree':5.815,'degrees':"
    "{'degree':[2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,28,32,63,123],'count"
    "':[3,151,85,56,26,24,9,9,3,3,2,6,2,2,2,2,1,3,1,1,2,1,1,2,1,1,1]},'passes':{'P':true,'T':true"
    ",'A':true,'N':true},'power_law':{'xmin':4,'exponent':2.8422889082484346,'n_tail':246,'ks':0."
    "025323110996270548,'span':30.75},'goodness_of_fit':{'p':0.58,'replicates':100},'alternatives"
    "':{'exponential':{'ratio':48.04869541197603,'p':0.029441591679086263},'lognormal':{'ratio':0"
    ".001505692612063504,'p':0.9910595132993609},'weibull':{'ratio':0.001493877088897056,'p':0.99"
    "11324136332519},'cutoff':{'ratio':-0.022882910445541995,'p':0.8306020534295682}},'favoured':"
    "[]}],'dropped':[],'input':{'format':'table','nodes':400,'edges':1200,'directed':true,'weight"
    "ed':false,'bipartite':false,'multiplex':false,'missing':0,'unread_columns':0,'columns':{}},'"
    "tally':{'tested':3,'dropped':0,'too_large':0,'N':1,'P':2,'PT':2,'PTAN':1}}";

hubtail_status hubtail_describe_survey_settings(const hubtail_survey_files_options *options,
                                                bool as_0_1_0, char **settings, hubtail_error *err)
{
    hubtail_report *report = hubtail_survey_report_new(options);
    json_t *tree = report->tree;
    hubtail_put_string(tree, "version", as_0_1_0 ? "0.1.0" : ROWS_VERSION);
    if (as_0_1_0) {
        g_autofree char *probe = g_strdelimit(g_strdup(PROBE_OF_0_1_0), "'", '"');
        hubtail_put_flag(tree, "options.bipartite", hubtail_has(tree, "options.bipartite"));
        hubtail_put(tree, "probe", hubtail_parse_json(probe));
    }
    hubtail_status status = hubtail_report_string(report, HUBTAIL_FORMAT_JSON, settings, err);
    hubtail_report_free(report);
    return status;
}
