"""The names of common medicines, so that one drug is not taken for a slip of another.

The list is model-written: generic names and US and UK brands, each in one spelling. Being on it only prevents a match.
"""

from importlib.resources import files

COMMON = {
    name.casefold(): name for name in files("kade.domain.core").joinpath("medicines.txt").read_text("utf-8").split()
}

_STIMULANTS = """
    adderall amfexa amphetamine concerta dexamfetamine dexedrine dexmethylphenidate dextroamphetamine elvanse evekeo
    focalin lisdexamfetamine medikinet methylin methylphenidate ritalin vyvanse zenzedi
"""
STIMULANTS = frozenset(_STIMULANTS.split())
_SAME_DRUG = """
    ibuprofen/advil/motrin/nurofen acetaminophen/paracetamol/tylenol/panadol naproxen/aleve sertraline/zoloft
    escitalopram/lexapro/cipralex fluoxetine/prozac citalopram/celexa paroxetine/paxil duloxetine/cymbalta
    venlafaxine/effexor bupropion/wellbutrin buspirone/buspar mirtazapine/remeron lamotrigine/lamictal
    aripiprazole/abilify quetiapine/seroquel lisdexamfetamine/vyvanse/elvanse atomoxetine/strattera guanfacine/intuniv
    viloxazine/qelbree alprazolam/xanax lorazepam/ativan clonazepam/klonopin zolpidem/ambien cetirizine/zyrtec
    loratadine/claritin diphenhydramine/benadryl levothyroxine/synthroid omeprazole/prilosec sumatriptan/imitrex
"""
"""Only drugs of one ingredient. Concerta and Ritalin share theirs, but one cannot stand for the other."""
_NAMES = {name: group.split("/") for group in _SAME_DRUG.split() for name in group.split("/")}


def is_same_drug(one: str, other: str) -> bool:
    """Whether two whole names are a brand and its generic, or two brands of it. "Advil PM" is not ibuprofen."""
    return other.casefold() in _NAMES.get(one.casefold(), ())
