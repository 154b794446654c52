"""The names of common medicines, so that one drug is not taken for a slip of another.

The list is model-written: generic names and US and UK brands, each in one spelling. It only ever prevents a match.
"""

from importlib.resources import files

COMMON = {
    name.casefold(): name for name in files("kade.domain.core").joinpath("medicines.txt").read_text("utf-8").split()
}
