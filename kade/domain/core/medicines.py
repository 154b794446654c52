"""The names of common medicines, and the other things that people call them.

The lists are model-written: generic names and US and UK brands, each in one spelling.
"""

import re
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


_NICKNAMES = {
    **dict.fromkeys(("dex", "dexy", "dexies", "dexi"), r"dex(?!amethasone|lansoprazole|ilant|tromethorphan).*|amfexa"),
    **dict.fromkeys(("addy", "addie"), "adderall.*"),
    **dict.fromkeys(("vyv", "ibu", "lex", "sert", "amox", "levo", "pred"), "{said}.*"),
    **dict.fromkeys(("stimulant", "stim", "stims", "adhd"), f"({'|'.join(sorted(STIMULANTS))}|dex).*"),
    **dict.fromkeys(("antibiotic", "antibiotics"), r".*(cillin|mycin|cycline|floxacin)|ce(f|ph).*|augmentin|keflex"),
    **dict.fromkeys(("painkiller", "painkillers"), "ibuprofen|advil|paracetamol|acetaminophen|tylenol|naproxen"),
    **dict.fromkeys(("blood pressure", "bp"), r".*(pril|sartan|dipine|thiazide)|(aten|bisopr|metopr)olol"),
    **dict.fromkeys(
        ("antidepressant", "antidepressants", "ssri"),
        r".*(alopram|faxine)|(flu|par|dul)oxetine|sertraline|zoloft|lexapro|prozac|bupropion|wellbutrin.*|mirtazapine",
    ),
    **dict.fromkeys(("vitamin", "vitamins"), "(multi)?vitamin.*"),
    "inhaler": "ventolin|salbutamol|albuterol|symbicort|advair|flovent",
    "statin": r".*vastatin|lipitor|crestor",
    "thyroid": "levothyroxine|synthroid",
}
"""What a short name, or the name of a kind of drug, can stand for."""
_OF_NO_ONE_DRUG = re.compile(
    r"vit(amin)? [a-ek]\d{0,2}|b ?12|multivitamins?|fish oil|omega 3|folic acid|birth control|inhaler|antibiotics?"
    r"|dex|zinc|probiotics?|iron (pill|tablet|supplement)s?|(eye|ear) drops"
)


def is_a_medicine(name: str) -> bool:
    return name.casefold() in COMMON or bool(_OF_NO_ONE_DRUG.fullmatch(name.casefold()))


def can_mean(said: str, name: str) -> bool:
    """Whether a med of that name is what they call it: by its brand or generic, a short name, or its kind.

    Both are whole names, so "Advil PM" is not ibuprofen.
    """
    said, name = (re.sub(r"^vit\b", "vitamin", text.casefold()) for text in (said, name))
    if said in _NICKNAMES:
        return bool(re.fullmatch(_NICKNAMES[said].format(said=said), name))
    return name == said or name in _NAMES.get(said, ())
