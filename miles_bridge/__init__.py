"""MILES: a jazz partner that trades fours inside a DAW."""

import sys

if sys.platform == "win32":
    import contextlib
    import locale

    # sfizz and verovio are given paths as UTF-8, and read them in the C library's code page.
    with contextlib.suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, ".UTF-8")
