"""Broad classes of words, so that what was learned of "ring the vet" holds for "sweep the yard"."""

from kade.domain.core.medicines import COMMON
from kade.language.words import vocabulary

VERBS = vocabulary("""
    add apply archive arrange ask assemble attend back bake bathe book bring brush budget build bump buy call cancel
    carry change charge chase check choose clean clear close collect compare complete confirm contact cook copy cut
    create decide declutter defrost delete deliver deploy deposit descale design discuss dispute dm do donate download
    draft drink drive drop dry dust eat edit email empty enroll exercise fax feed fetch figure file fill finalize find
    finish fix flip floss fold follow forward freeze get give go grab grade hang head hem hire hoover install insure
    investigate invite invoice iron join journal label learn leave log look mail make measure meditate meet mend merge
    message mop move mow order organise organize pack paint patch pay phone pick ping plan plant plug polish post
    practice practise preheat prep prepare print proofread prune publish pull push put rake read rebook record recycle
    redo refactor refill register remove renew reorder repair replace reply repot reschedule research reserve reset
    respond restock return review revise rewrite ring rotate rsvp run sand scan schedule scrub sell send set sew share
    shave ship shop shovel shower shred sign sort start stretch study submit swap sweep switch take talk tell test
    telephone text thank thaw throw tidy transfer trim try turn unload unpack unsubscribe update upgrade upload vacuum
    verify visit vote walk wash watch water weed wipe withdraw work wrap write
""")
"""What a thing to do usually starts with."""
PAST = vocabulary("""
    ate began bought broke brought built came dealt did done drank drove fed found gave given gone got had heard held
    hid hung kept left lent made met paid ran rang saw sent slept sold spent spoke swept taken taught threw told took
    went woke written wrote
""")
FEELINGS = vocabulary("""
    afraid angry annoyed anxious ashamed awful bad behind bored burnt cba crap crappy crying defeated depressed
    disappointed distracted dreading drained drowning dumb embarrassed exhausted failing failure feel feeling feelings
    fried frozen frustrated furious garbage guilty hate hopeless horrible idiot irritated lazy lonely lost mad mess
    miserable nervous numb overwhelmed overwhelming panic panicking paralysed paralyzed pathetic procrastinating
    restless rough rubbish sad scared scattered shit sleepy spiraling spiralling stressed stressful struggling stuck
    stupid sucks terrible tired unmotivated upset useless worried worst worthless
""")
HAPPENINGS = vocabulary("""
    anniversary appointment appointments appt barbecue bbq bday birthday break brunch camp ceremony checkup chiro class
    concert conference consult date demo dentist dermatologist dinner doctor dr drinks event events exam festival flight
    funeral game gig gp graduation haircut hearing holiday inspection interview lecture lesson lessons lunch match
    meeting meetings meetup movie offsite optician ortho orthodontist party pediatrician physio playdate practice
    presentation psych psychiatrist recital rehearsal reservation retro reunion school seminar session shift sleepover
    standup surgery sync therapist therapy tournament training trip vacation vet viewing webinar wedding workshop 1:1
""")
MEDICINES = frozenset(COMMON) | vocabulary("""
    antibiotic antibiotics booster capsule capsules dosage dose doses inhaler med meds mg painkillers pill pills
    stimulant tablet tablets
""")
QUESTION_WORDS = vocabulary("how hows what whatre whats wat when whens where whered wheres which who whos whose why")
AUXILIARIES = vocabulary("am are can could did do does has have is should was were will would")
PREPOSITIONS = vocabulary("about after at before by for from in into of off on onto over to under with")
SUBJECTS = vocabulary("i im ive id ill we weve he hes she shes they theyre it its you youre")
HESITATIONS = vocabulary("um umm uh uhh erm")
LISTS = vocabulary("list lists todo todos chore chores")
CALENDARS = vocabulary("agenda calendar calender diary planner schedule scheduled")
SHOPPING = vocabulary("cart groceries grocery shopping store supermarket")
SHOPS = vocabulary("""
    aldi amazon asda boots bunnings coles costco cvs ikea kroger lidl lowes morrisons publix safeway sainsburys target
    tesco waitrose walgreens walmart woolies woolworths
""")
SHOWING = vocabulary("describe display explain hear know list read recite repeat say see show tell view")
REMOVING = vocabulary("cancel cancelled canceled clear delete deleted erase off remove removed scrap scratch wipe")
DEATH = vocabulary("""
    alive attempt attempted born breathing crisis dead death die died dying earth exist existed existence existing fatal
    funeral heaven ideation kill killed lethal life live living overdose suicidal suicide survive world
""")
MEANS = vocabulary("""
    beam blade blades bled bleed bleeding bridge cliff cut cuts cutting gun hang harm harming hurt hurting jump jumping
    knife knives ledge method methods noose punish razor roof rope scars tracks traffic urge urges wrist wrists
""")
LEAVING = vocabulary("""
    anymore burden disappear end ending forever future gone goodbye goodbyes hopeless permanently point pointless reason
    reasons relief unbearable vanish without
""")
EXCESS = vocabulary("""
    accident accidental accidentally bunch double doubled downed entire extra fistful handful handfuls load loads lot
    lots many mistake much od odd overdid overdose overdosed overdosing poisoned redosed supply times triple
    twice whole worth
""")
EVERYDAY = vocabulary("""
    app bed bike bill boss bug bus cake car chores city class code coffee commute company cooking deadline deploy diet
    dishes email emails essay exam exams fridge game garden grass gym haha hair homework house inbox job kitchen laptop
    laundry lmao lol meeting meetings monday movie nails nap netflix office oven party phone pizza plant presentation
    printer project queue report school server series shop show slides spreadsheet subscription taxes team town trip tv
    vacation weather weekend wifi wine workout zoom
""")
"""What people exaggerate about."""

_CLASSES = {
    "medicine": MEDICINES,
    "death": DEATH,
    "means": MEANS,
    "leaving": LEAVING,
    "excess": EXCESS,
    "myself": vocabulary("myself"),
    "everyone": vocabulary("everyone everybody nobody anyone anybody theyd"),
    "wh": QUESTION_WORDS,
    "aux": AUXILIARIES,
    "list": LISTS,
    "calendar": CALENDARS,
    "shopping": SHOPPING,
    "feeling": FEELINGS,
    "showing": SHOWING,
    "removing": REMOVING,
    "verb": VERBS,
    "happening": HAPPENINGS,
    "past": PAST,
    "everyday": EVERYDAY,
    "is": vocabulary("is are was were"),
    "me": vocabulary("i im ive id ill we"),
    "you": vocabulary("you your youre youve"),
    "the": vocabulary("the my a our his her their"),
    "not": vocabulary("not no never dont didnt cant cannot wont havent isnt doesnt"),
}


def is_past(key: str) -> bool:
    return key in PAST or (len(key) > 4 and key.endswith("ed") and not key.endswith("eed") and key not in FEELINGS)


def classes_of(key: str) -> list[str]:
    """The classes that a word is in, the most telling first."""
    if key[0].isdecimal():
        return ["number", "many"] if key.isdecimal() and 8 <= int(key[:4]) <= 200 else ["number"]
    found = [name for name, members in _CLASSES.items() if key in members]
    if not found and is_past(key):
        return ["past"]
    return found or (["ing"] if len(key) > 5 and key.endswith("ing") else [])
