#include "report/html/markup.h"

/* No colours, so that a fragment follows its notebook's theme. */
const char HUBTAIL_TABLE_STYLE[] =
    ".hubtail .table { overflow-x: auto; margin: .8em 0 }\n"
    ".hubtail table { border-collapse: collapse; font-size: .92em;\n"
    "  font-variant-numeric: tabular-nums; border-top: 1px solid; border-bottom: 1px solid }\n"
    ".hubtail th, .hubtail td { padding: .2em .6em; text-align: left; vertical-align: top;\n"
    "  font-weight: normal; white-space: nowrap }\n"
    ".hubtail thead th, .hubtail thead td { font-weight: 600; border-bottom: 1px solid;\n"
    "  vertical-align: bottom; white-space: normal }\n"
    ".hubtail .number { text-align: right }\n"
    ".hubtail .long { white-space: normal; overflow-wrap: anywhere; min-width: 11em }\n";

const char HUBTAIL_DOCUMENT_STYLE[] =
    "body { max-width: 52rem; margin: 0 auto; padding: 1rem; color: #111; background: #fff;\n"
    "  font: 1rem/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: break-word;\n"
    "  -webkit-text-size-adjust: 100% }\n"
    "h1 { font-size: 1.5em; line-height: 1.25 }\n"
    "h2 { font-size: 1.12em; line-height: 1.3; margin: 1.6em 0 .4em; break-after: avoid }\n"
    "p, ul { margin: .5em 0 }\n"
    "ul { padding-left: 1.3em }\n"
    "#verdict { border-left: 4px solid #0072b2; background: #eef5fa; padding: .6em 1em }\n"
    "#verdict h2 { margin-top: .2em }\n"
    "#figures { display: grid; gap: 1.5em 2em; margin-top: 1.5em;\n"
    "  grid-template-columns: repeat(auto-fill, minmax(min(19em, 100%), 1fr)) }\n"
    "figure { margin: 0; break-inside: avoid }\n"
    "img { display: block; width: 100%; max-width: 30em }\n"
    "figcaption, #references { font-size: .88em }\n"
    "pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f3f3f3; padding: .7em }\n"
    "@page { margin: 18mm }\n"
    "@media print {\n"
    "  body { max-width: none; padding: 0; font-size: 10pt }\n"
    "  .hubtail .table { overflow: visible; break-inside: avoid }\n"
    "  .hubtail th, .hubtail td { white-space: normal; padding: .15em .45em }\n"
    "  #reproduce { break-inside: avoid }\n"
    "}\n";
