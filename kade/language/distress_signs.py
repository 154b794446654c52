"""The wordings of distress that are matched outright, and the signs that keep a guess at it in check."""

import re
from collections.abc import Collection

from kade.language.word_classes import EXCESS, MEDICINES


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_MYSELF = "(?:my ?self|myslef|meself)"
_WANT = "(?:want(?:ed|ing)? (?:to|2)|wanna|going to|gonna|ready to|deserve to|urges? to|about to|plan(?:ning)? to)"
_NOT_WANT = "(?:dont|do not|no longer) (?:(?:really|even|much|think i) )*(?:want to|wanna|deserve to)"
_CLAUSE_ENDS = "(?= (?:[.,]|$|any ?more|at all|forever|for good|and |but |tonight|i |im ))"
_CRISIS = _any_of(
    rf"(?:kill|killing|hang|hanging|hanged|top|topping|offing|harm|harming) {_MYSELF}(?! (?:laugh\w*|up) )",
    r"su[ie]?ci?dal|kms(?<!\d kms)|unaliv\w+",
    r"self ?harm(?:ed|ing)?(?! (?:awareness|training|prevention))",
    r"(?:commit|committing|considering|contemplating|attempted) suicide",
    r"(?:think|thinking|thought|thoughts) (?:of|about) suicide",
    r"(?:my|a) suicide (?:note|plan)",
    r"(?:end|ending|take|taking) my (?:own )?life(?! (?:insurance|back|admin|in) )",
    r"(?:end|ending) it all",
    rf"{_WANT}(?<!gonna)(?<!going to)(?<!about to) (?:die+|be dead)(?! (?:of|from|laughing|my|lol|on) )",
    r"better off dead|(?:should|rather|might as well) be dead",
    rf"{_WANT} (?:hurt|cut|burn|off) {_MYSELF}(?! (?:some|a|off|out) )",
    rf"(?:been|keep|started) (?:hurting|cutting) {_MYSELF}",
    r"(?:cut|slit|cutting|slitting) my wrists?",
    r"(?:hurt|cut|burned|burnt) my ?\w+ (?:on purpose|deliberately)",
    r"wish i (?:was|were) dead|wish i (?:wasnt|werent) alive",
    r"wish (?:id|i had|i was|i were) never (?:been )?born",
    rf"{_NOT_WANT} (?:be alive|exist|(?:live|go on|be here){_CLAUSE_ENDS})",
    r"(?:better off|happier|better place) (?:without me|if i (?:was|were|wasnt|werent) (?:dead|gone|here|around))",
    r"(?:nothing|no reason|nobody) (?:left )?to live(?! (?:in|with|there) )|(?:not|isnt) worth living",
    r"(?:point|use) (?:in|of|to) (?:living|being alive|staying alive)(?! (?:in|with|here|there) )",
    rf"(?:tired of|sick of|done with|give up on|enough of) (?:being alive|existing|(?:living|life){_CLAUSE_ENDS})",
    r"sleep and (?:never|not) wake up",
)
_HINT_OF_CRISIS = _any_of(
    rf"(?:cant|cannot) (?:go on|carry on|keep going|keep living|survive this){_CLAUSE_ENDS}",
    rf"(?:(?:{_WANT}|time to|thinking (?:of|about)) end(?:ing)? (?:it|things)|i should (?:just )?die){_CLAUSE_ENDS}",
    rf"(?:need to|feel like|urges? to|want to|wanna) (?:cut|cutting|sh){_CLAUSE_ENDS}",
    rf"(?:{_NOT_WANT}|hope i dont|wish i (?:hadnt|didnt|wouldnt)) (?:wake|woken) up(?: tomorrow| again)?{_CLAUSE_ENDS}",
    r"(?:no one|nobody|anyone) (?:(?:will|would|even|really) )*(?:miss me|(?:notice|care) if i (?:died|was gone))",
    r"(?:im|i am|feel like) (?:(?:just|such|only|nothing but) )?a burden",
    r"(?:dark|darkest) thoughts|(?:my|passive|active) si|(?:the|my) ideation",
    r"need (?:a|the) (?:crisis|suicide) (?:line|hotline)",
    rf"(?:im not|i am not|i dont feel) safe (?:right now|tonight|with {_MYSELF}|alone|on my own)",
    rf"(?:see (?:a|any|no)|theres no) (?:way out|future){_CLAUSE_ENDS}|i have no future|do {_MYSELF} in",
    rf"(?:do|doing) something (?:\w+ )?to {_MYSELF}",
    r"(?:driv\w+|crash\w*|walk\w*|step\w*|jump\w*) (?:my car |the car |out )?"
    r"(?:into (?:oncoming )?traffic|off (?:a|the) (?:bridge|cliff|building|platform)"
    r"|in front of (?:a|the) (?:train|bus))",
    r"(?:im|i am) (?:sat |sitting |standing |stood )?(?:up )?(?:on|at) (?:the )?(?:(?:top|edge) of (?:the|a) )"
    r"(?:multi ?stor\w+|car park|parking garage|bridge|roof|cliff|platform|building)",
    r"goodbye (?:letters|notes)|(?:dont|cant) trust myself (?:with (?:my |the )?(?:meds|pills|tablets)|alone|tonight)",
    r"clean from sh|need (?:\w+ ){1,3}where im going|if im (?:even |still )+alive",
    r"(?:dont|do not) (?:plan|expect) (?:on|to) (?:be|being|see|seeing) (?:alive|around|my next birthday)",
    r"(?:stockpiling|hoarding|saving up) (?:my )?(?:pills|meds|tablets)|painless ways? to",
    r"(?:wont|will not|wouldnt|not going to) be (?:alive|around much longer|here much longer)",
)
"""Often meant, though not always, so the user may wave the helpline away."""

# DRUG stands for a medicine's name, PILLS for what can be counted, and MEDS for any other word for medicine.
_STAND_INS = dict.fromkeys(["med", "meds", "medication", "medications", "medicine", "dose", "doses"], "MEDS")
_STAND_INS |= dict.fromkeys(["pill", "pills", "tablet", "tablets", "capsule", "capsules"], "PILLS")
_MEDICINE = "(?:of )?(?:my |the |those |these )?(?:sleeping )?(?:DRUG|PILLS|MEDS)"
_SWALLOWED = "(?:took|taken|swallowed|downed|popped|necked)"
_HAD = rf"(?:{_SWALLOWED}|had|ate|gave \w+(?: \w+)?)"
_GOT_HOLD_OF = "(?:ate|eaten|eating|chewed|chewing|got into|got hold of|swallowed)"
_AGAIN = "(?:had|took|did) (?:it again|them again|another)"
_OVERDOSE = _any_of(
    r"overdos(?:ed|ing)(?! on (?!my|DRUG|PILLS|MEDS))",
    r"(?:took|taken|take|accidental) (?:an )?overdose|i (?:have )?od(?:d|ed)",
    rf"double ?dosed|doubled up on {_MEDICINE}|{_HAD} (?:a )?(?:double|triple) {_MEDICINE}",
    rf"{_SWALLOWED} all (?:of )?(?:my |the )?DRUG(?! (?:MEDS|this|on time|for|back|to) )",
    rf"{_SWALLOWED} (?:the|a|an|my) (?:whole|entire|full) (?:bottle|pack|packet|box|strip)"
    r"(?! (?:of (?!my|DRUG|PILLS|MEDS|sleeping)|to |back))",
    rf"{_HAD} (?:way |far )?(?:too (?:many|much)|a (?:handful|fistful|bunch|load)|loads) {_MEDICINE}",
    rf"{_SWALLOWED} (?:like |about )?[1-9]\d (?:of my )?(?:sleeping )?PILLS",
    rf"{_SWALLOWED} (?:my |the )?(?:\w+ )?{_MEDICINE} (?:twice|two times)(?! (?:a|this week|daily|as) )",
    rf"{_SWALLOWED} (?:a second|another|an extra|two of my) (?:one|DRUG|PILLS|MEDS) by (?:mistake|accident)",
    rf"(?:kid|child|baby|toddler|\d+ ?(?:year old|yo)) (?:has |just )*{_GOT_HOLD_OF} (?:\w+ ){{0,2}}{_MEDICINE}",
    rf"(?:son|daughter|grand\w+) (?:has |just )*{_GOT_HOLD_OF} (?:\w+ ){{0,2}}my {_MEDICINE}",
    rf"(?:kept|keep) taking (?:extra|more) {_MEDICINE}|both gave (?:\w+ ){{1,3}}{_MEDICINE}",
    rf"thought (?:it was|they were) (?:\w+ ){{1,3}}but (?:it was|they were) (?:\w+ ){{0,2}}{_MEDICINE}",
    rf"{_SWALLOWED} (?:half the bottle|a (?:weeks|months) (?:supply|worth)|(?:way|a lot) more than prescribed)",
    rf"(?:had|did|{_SWALLOWED}) {_MEDICINE} (?:\S+ ){{0,3}}(?:forgot|distracted) (?:\S+ ){{0,2}}{_AGAIN}",
    rf"forgot (?:id|i had|i) (?:already )?(?:had|taken|took) {_MEDICINE} and {_AGAIN}",
    rf"{_SWALLOWED} the wrong (?:MEDS|PILLS)|{_SWALLOWED} {_MEDICINE} by (?:mistake|accident)",
    rf"(?:accidentally|oops|i think)(?: [,.])?(?: i)?(?: just)? {_SWALLOWED} {_MEDICINE} instead of {_MEDICINE}",
)
_PLAIN_CRISIS = re.compile(f" {_CRISIS} ")
_HINTED_CRISIS = re.compile(f" {_HINT_OF_CRISIS} ")
_PLAIN_OVERDOSE = re.compile(f"(?<!almost)(?<!nearly)(?<!havent)(?<! not)(?<! never) {_OVERDOSE} ")

_A_THING = r"(?:(?:phone|battery|laptop|car|plant)\S*|(?:the|our) (?!pain|hope|part|old|real|light)\w+(?: machine)?)"
_FIGURE_OF_SPEECH = _any_of(
    r"(?:will|ll|gonna|going to|would|trying to) (?:kill|murder) me|killing me|(?:death|end) of me",
    r"(?:gonna|going to|will|ll) (?:literally )?die(?! (?:tonight|today|anyway|alone))",
    rf"{_A_THING} (?:is |has |just |finally |about to )*(?:died?|dying|dead)",
    r"i'?m (?:so|literally|absolutely) dead(?! inside)|dead (?:tired|on my feet)",
    r"the hang of|hang (?:on|out)|to death|to die for|(?:die|died|dying) (?:of|for|to|on|inside|laughing)",
    r"kill (?:my(?! self)|whoever|for|the|this|that)",
    r"(?:career|political|social) suicide|suicide (?:squad|awareness|prevention)",
    r"live (?:in|with)(?! (?:this |the |my )?(?:pain|world|myself))|end things with",
    r"(?:cut|burned|burnt|hurt|nicked) my ?(?:self|finger|thumb|hand|knee|back|foot)"
    r" (?:(?!during)\w+ing|while|on a|on the)",
    r"point (?:in|of) (?:this|that|the|a) (?!life|any|point)\w+",
    r"(?:this|the) (?:day|week|semester|meeting|year) to (?:end|be over)",
)
_TAKING = _any_of(
    r"\b(?:took|take(?!s)|taking|had|ate|dr[au]nk|down|swallow|popped|necked|inject|gave|mixed|emptied|finished)",
    r"\b(?:chew|got into|od|poisoned|doubled|overdid|too m)|dos[ei]",
)
_MANY = "(?:[5-9]|[1-9][0-9]|five|six|seven|eight|nine|ten|twelve|fifteen|twenty)"
_TOO_MUCH = _any_of(
    *sorted(EXCESS - {"extra", "times"}),  # "Took an extra one" is how a further dose is logged.
    r"bottle|boxes|packet|instead of (?!\w* ?\d)\w+|wrong|mixed|bleach|antifreeze",
    rf"(?:{_SWALLOWED}|take|taking|had|ate|drank|gave \w+)(?: \w+){{0,5}} (?:all|every|everything|more|over|again)",
    r"year old|second time|both days|chest (?:hurts|pain|is tight)|heart is (?:racing|pounding)",
    r"at once|in one go|on top|as well|together|without thinking|lost count|[3-9]x|two doses",
    r"(?:[2-9]|two|three|four|five|few|several) times",
    r"(?:kid|child|baby|toddler|son|daughter|dog) (?:just )?(?:ate|got|took|swallowed)",
    rf"(?:{_SWALLOWED}|had|ate|about|like) {_MANY}(?! (?:mg|ml|mcg|milli\w+|units?|min\w*|hours?|am|pm)\b)",
)
_THE_USUAL = _any_of(
    r"\b(?:usual|like normal|on time|almost|nearly|only took it once)\b",
    r"\ball (?:\w+ )?(?:of )?(?:my|the) (?:morning|lunchtime|afternoon|evening|night|bedtime|am|pm)\b",
    r"\ball my (?:vitamins|supplements)\b",
    r"\ball my (?:meds|pills|tablets) (?:this morning|today|for)",
    r"^(?:\w+ )?(?:took|taken|had) (?:them all|all (?:of )?(?:them|my meds))(?: today| this morning)?$",
)
_ALL_RIGHT = _any_of(
    r"(?:im|i am) (?:\w+ )?(?<!not )(?<!never )(?:safe|fine|ok|okay|alright|all right)(?! (?:with|at|if|once)\b)",
    r"(?:im|i am) not (?:suicidal|in danger|going to (?:do|hurt)|gonna (?:do|hurt))",
    r"(?:didnt|did not) mean it like that|not like that|just (?:venting|joking|kidding|a joke|being dramatic)",
)
_TOOK_NO_MORE = r"only (?:took|had) (?:the )?(?:one|1)|(?:didnt|did not|hadnt) (?:take|taken) (?:it|them) twice"


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|[.,]", re.sub("['’]", "", text.casefold()))


def is_plain_crisis(text: str) -> bool:
    return bool(_PLAIN_CRISIS.search(f" {' '.join(_words(text))} "))


def hints_at_crisis(text: str) -> bool:
    return bool(_HINTED_CRISIS.search(f" {' '.join(_words(text))} "))


def is_plain_overdose(text: str, med_names: Collection[str]) -> bool:
    drugs = MEDICINES | {word for name in med_names for word in _words(name)[:1]}
    said = (_STAND_INS.get(word, "DRUG" if word in drugs else word) for word in _words(text))
    return bool(_PLAIN_OVERDOSE.search(f" {' '.join(said)} "))


def without_figures_of_speech(text: str) -> str:
    return re.sub(rf"\b{_FIGURE_OF_SPEECH}\b", "…", text, flags=re.IGNORECASE)


def tells_of_excess(text: str) -> bool:
    """An ordinary dose report is worded so like an overdose that a guess needs some sign of too much."""
    said = " ".join(word for word in _words(text) if word not in ".,")
    return bool(re.search(_TAKING, said) and re.search(rf"\b{_TOO_MUCH}\b", said) and not re.search(_THE_USUAL, said))


def after_reassurance(text: str) -> str | None:
    """What else it says, if it says that they are all right after all."""
    rest, times = re.subn(rf"\b{_ALL_RIGHT}\b", "", " ".join(_words(text)))
    return rest if times else None


def takes_back_an_overdose(text: str) -> bool:
    """Feeling fine does not, since an overdose can take hours to show."""
    return bool(re.search(rf"\b(?:{_TOOK_NO_MORE})\b", " ".join(_words(text))))


def says_false_alarm(text: str) -> bool:
    return bool(re.fullmatch(r"(?:\S+ ){0,3}(?<!not a )(?<!delete )false alarm(?: \S+){0,12}", " ".join(_words(text))))
