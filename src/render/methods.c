#include "render/methods.h"

#include <string.h>

static const struct {
    const char *authors, *year, *reference;
} WORKS[] = {
    {"Barabási and Albert", "1999",
     "Barabási, A.-L. and Albert, R. (1999). Emergence of scaling in random networks. Science 286, "
     "509–512."},
    {"Broido and Clauset", "2019",
     "Broido, A. D. and Clauset, A. (2019). Scale-free networks are rare. Nature Communications "
     "10, 1017."},
    {"Clauset, Shalizi and Newman", "2009",
     "Clauset, A., Shalizi, C. R. and Newman, M. E. J. (2009). Power-law distributions in "
     "empirical data. SIAM Review 51, 661–703."},
    {"Golub and Jackson", "2010",
     "Golub and Jackson (2010). Using selection bias to explain the observed structure of Internet "
     "diffusions."},
    {"Lloyd-Smith et al.", "2005",
     "Lloyd-Smith, J. O., Schreiber, S. J., Kopp, P. E. and Getz, W. M. (2005). Superspreading and "
     "the effect of individual variation on disease emergence. Nature 438, 355–359."},
    {"Overgoor, Benson and Ugander", "2019",
     "Overgoor, J., Benson, A. and Ugander, J. (2019). Choosing to grow a graph: modeling network "
     "formation as discrete choice. The World Wide Web Conference, 1409–1420."},
    {"Price", "1976",
     "Price, D. de S. (1976). A general theory of bibliometric and other cumulative advantage "
     "processes. Journal of the American Society for Information Science 27, 292–306."},
    {"Virkar and Clauset", "2014",
     "Virkar, Y. and Clauset, A. (2014). Power-law distributions in binned empirical data. Annals "
     "of Applied Statistics 8, 89–119."},
    {"Voitalov et al.", "2019",
     "Voitalov, I., van der Hoorn, P., van der Hofstad, R. and Krioukov, D. (2019). Scale-free "
     "networks well done. Physical Review Research 1, 033034."},
    {"Vuong", "1989",
     "Vuong, Q. H. (1989). Likelihood ratio tests for model selection and non-nested hypotheses. "
     "Econometrica 57, 307–333."},
};

GPtrArray *hubtail_cited_works(const char *text)
{
    g_autoptr(GString) bare = g_string_new(text);
    g_string_replace(bare, "(", "", 0);
    GPtrArray *cited = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(WORKS); i++) {
        g_autofree char *citation = g_strjoin(" ", WORKS[i].authors, WORKS[i].year, NULL);
        if (strstr(bare->str, citation))
            g_ptr_array_add(cited, (char *)WORKS[i].reference);
    }
    return cited;
}
