"""`python -m questions.locales [CODE…]` updates every catalogue, and starts one for each code."""

import sys

from questions.i18n import TRANSLATED
from questions.locales.catalogues import extract, merged, save
from questions.locales.checks import faults

template = extract()
for code in sorted({*TRANSLATED, *sys.argv[1:]}):
    catalogue = merged(template, code)
    save(catalogue)
    print(f"{code}: {len(catalogue)} messages, {len(faults(catalogue))} to translate or mend")
