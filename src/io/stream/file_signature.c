#include "io/stream/file_signature.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

static bool has_zero_byte(const hubtail_layer *layer)
{
    return strlen(layer->ahead) < layer->num_ahead;
}

/* A workbook's parts come in any order, so any of them may be the zip's first file. */
static bool starts_with_office_part(const hubtail_layer *layer)
{
    enum { NAME_LENGTH_AT = 26, NAME_AT = 30 };
    static const char *const parts[] = {"\\[Content_Types].xml",
                                        "_rels/*",
                                        "docProps/*",
                                        "docMetadata/*",
                                        "customXml/*",
                                        "customUI/*",
                                        "\\[trash]/*",
                                        "xl/*.xml",
                                        "xl/*.rels",
                                        "xl/*.bin",
                                        "xl/*.vml",
                                        "xl/media/*",
                                        "xl/embeddings/*",
                                        "xl/metadata",
                                        "xl/commentsmeta*"};
    const char *at = layer->ahead, *end = at + layer->num_ahead;
    for (; (at = memmem(at, end - at, "PK\3\4", 4)) && end - at > NAME_AT; at += NAME_AT) {
        const unsigned char *length = (const unsigned char *)at + NAME_LENGTH_AT;
        g_autofree char *name =
            g_strndup(at + NAME_AT, MIN(length[0] | length[1] << 8, end - at - NAME_AT));
        if (g_str_has_suffix(g_strdelimit(name, "\\", '/'), "/"))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            if (fnmatch(parts[i], name + (*name == '/'), FNM_CASEFOLD) == 0)
                return true;
        break;
    }
    return false;
}

hubtail_packing hubtail_packing_of(const hubtail_layer *layer)
{
    if (hubtail_layer_has_at(layer, 0, "\x1F\x8B"))
        return HUBTAIL_GZIP;
    if (hubtail_layer_has_at(layer, 0, "BZh") &&
        (hubtail_layer_has_at(layer, 4, "1AY&SY") || hubtail_layer_has_at(layer, 4, "\027rE8P")))
        return HUBTAIL_BZIP2;
    if (hubtail_layer_has_at(layer, 0, "\3757zXZ"))
        return HUBTAIL_XZ;
    if (hubtail_layer_has_at(layer, 0, "\x28\xB5\x2F\xFD") ||
        hubtail_layer_has_at(layer, 0, "P*M\x18")) /* pzstd starts with a frame to skip */
        return HUBTAIL_ZSTD;
    if (hubtail_layer_has_at(layer, 0, "PK\3\4") || hubtail_layer_has_at(layer, 0, "PK\5\6"))
        return starts_with_office_part(layer) ? HUBTAIL_WORKBOOK : HUBTAIL_ZIP;
    return hubtail_layer_has_at(layer, 257, "ustar") && has_zero_byte(layer) ? HUBTAIL_TAR
                                                                             : HUBTAIL_UNPACKED;
}

const char *hubtail_marked_encoding(const hubtail_layer *layer)
{
    if (layer->num_ahead >= 4 && memcmp(layer->ahead, "\xFF\xFE\0\0", 4) == 0)
        return "UTF-32";
    if (hubtail_layer_has_at(layer, 0, "\xFF\xFE") || hubtail_layer_has_at(layer, 0, "\xFE\xFF"))
        return "UTF-16";
    return hubtail_layer_has_at(layer, 0, "\xEF\xBB\xBF") ? "UTF-8" : NULL;
}

#define FROM_R "load it in R, and save the table with write.csv()"
#define FROM_STATA "in Stata, save it with export delimited"
#define FROM_PANDAS                                                                                \
    "load it with pandas, and give it to the Python package or save it with to_csv()"
#define FROM_OFFICE "open it, and save the table as .xlsx or CSV with File > Save As"
#define FIND_DATA "find the numbers behind it, and save them as CSV"

static const struct {
    const char *signature, *name, *advice;
    bool could_be_text; /* so a zero byte must follow */
} formats[] = {
    {"\xD0\xCF\x11\xE0", "an .xls workbook, a workbook with a password or another office document",
     FROM_OFFICE ", without a password", false},
    {"7z\xBC\xAF", "a 7z archive", "unpack it first", false},
    {"Rar!\x1A", "a RAR archive", "unpack it first", false},
    {"\x04\x22\x4D\x18", "an LZ4 file", "unpack it first", false},
    {"\x93NUMPY", "a NumPy array", "save it with numpy.savetxt()", false},
    {"PAR1\x15", "a Parquet file", FROM_PANDAS, false},
    {"ARROW1", "a Feather file", FROM_PANDAS, true},
    {"\x80\x04\x95", "a Python pickle", FROM_PANDAS, true},
    {"\x80\x05\x95", "a Python pickle", FROM_PANDAS, true},
    {"\x89HDF", "an HDF5 file", "export the table as CSV", false},
    {"MATLAB 5.0", "a MATLAB file", "in MATLAB, save it with writematrix()", true},
    {"MATLAB 7.3", "a MATLAB file", "in MATLAB, save it with writematrix()", true},
    {"RDX2\n", "an RData file", FROM_R, true},
    {"RDX3\n", "an RData file", FROM_R, true},
    {"<stata_dta>", "a Stata file", FROM_STATA, false},
    {"r\2\1", "a Stata file", FROM_STATA, true},
    {"s\2\1", "a Stata file", FROM_STATA, true},
    {"$FL2", "an SPSS file", "in SPSS, save it as CSV with File > Export", true},
    {"SQLite format 3", "an SQLite database",
     "export the table with sqlite3 -csv -header FILE 'select * from TABLE'", true},
    {"%PDF-", "a PDF document", "copy the table into a spreadsheet, and save it as CSV", false},
    {"\x89PNG", "a PNG image", FIND_DATA, false},
    {"\xFF\xD8\xFF", "a JPEG image", FIND_DATA, false},
    {"GIF8", "a GIF image", FIND_DATA, true},
    {"II*", "a TIFF image", FIND_DATA, true},
};

static hubtail_status refuse(const char *file, const char *name, const char *advice,
                             hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EDATA, "%s: this is %s, which hubtail does not read; %s", file,
                        name, advice);
}

hubtail_status hubtail_refuse_document(const char *name, hubtail_error *err)
{
    return refuse(name, "an office document such as .ods, .xlsb or .docx", FROM_OFFICE, err);
}

hubtail_status hubtail_refuse_binary(const hubtail_layer *layer, hubtail_error *err)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (hubtail_layer_has_at(layer, 0, formats[i].signature) &&
            (!formats[i].could_be_text || has_zero_byte(layer)))
            return refuse(layer->origin->name, formats[i].name, formats[i].advice, err);
    if (layer->num_ahead > 5 && memcmp(layer->ahead, "X\n\0\0\0", 5) == 0)
        return refuse(layer->origin->name, "an RDS file", FROM_R, err);
    return HUBTAIL_OK;
}
