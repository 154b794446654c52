"""Sentences about medicines, for Piper to speak. Each speaker has three medicines and two projects."""

from collections.abc import Iterator
from dataclasses import dataclass

from tests.voices import VOICES

MEDS = {
    "tuning": "Vyvanse Adderall Concerta Strattera Wellbutrin sertraline guanfacine Ritalin Lexapro lamotrigine "
    "melatonin Focalin atomoxetine bupropion levothyroxine Elvanse methylphenidate clonidine Intuniv propranolol "
    "Qelbree Dexedrine fluoxetine Zoloft trazodone metformin lisdexamfetamine modafinil venlafaxine "
    "Prozac omeprazole buspirone Medikinet escitalopram gabapentin Cymbalta mirtazapine lisinopril Abilify quetiapine "
    "Mydayis Evekeo amphetamine Effexor paroxetine Seroquel aripiprazole lithium Lamictal topiramate "
    "pregabalin Xanax lorazepam atorvastatin amlodipine Synthroid montelukast prednisone spironolactone naltrexone",
    "held-out": "Azstarys Daytrana Metadate Kapvay dexmethylphenidate viloxazine Paxil Celexa Pristiq Trintellix "
    "duloxetine amitriptyline risperidone Latuda Depakote Keppra clonazepam Ambien hydroxyzine Lyrica losartan "
    "metoprolol Lipitor pantoprazole amoxicillin doxycycline naproxen sumatriptan estradiol Ozempic",
}
PROJECTS = ["Kitchen remodel", "Thesis"]
_SENTENCES = [
    "I took my {}.",
    "Remind me to refill my {} on Friday.",
    "Skip the {} today.",
    "Move {} to nine in the morning.",
    "Just had {} with breakfast.",
    "Did I take my {} this morning?",
    "I have twelve {} left.",
]
# A name on the user's list, and something that sounds like it but is not it.
NEAR_MISSES = {
    "tuning": [
        ("Concerta", "Buy tickets for the concert on Saturday."),
        ("Concerta", "Practise the concerto tonight."),
        ("Adderall", "Add it all to the list."),
        ("Adderall", "I did not sleep at all."),
        ("Adderall", "I took my Inderal."),
        ("Vyvanse", "Call Vivian about the advance."),
        ("Vyvanse", "We need five vans for the move."),
        ("Ritalin", "Email Rita Lynn about the rental."),
        ("Strattera", "Write the strategy document."),
        ("Lexapro", "Ask Alexa for the weather."),
        ("melatonin", "Tell Melanie to buy a melon."),
        ("melatonin", "Read about melanin and serotonin."),
        ("Focalin", "Check the focal length."),
        ("sertraline", "I will certainly call tomorrow."),
        ("sertraline", "I took my cetirizine."),
        ("clonidine", "I took my Klonopin."),
        ("hydroxyzine", "Pick up the hydralazine for Dad."),
        ("fluoxetine", "Ask the doctor about duloxetine."),
        ("escitalopram", "I used to take citalopram."),
        ("bupropion", "I took some ibuprofen."),
        ("Intuniv", "Get the piano in tune."),
        ("Elvanse", "Meet Evans at eleven."),
        ("Zoloft", "Clear out the loft."),
        ("Vyvanse", "I took my meds."),
        ("Lexapro", "I took my Loxapine."),
        ("Zoloft", "I took my Zocor."),
        ("Ritalin", "I took my Ventolin."),
        ("lamotrigine", "I took my lamivudine."),
        ("Vyvanse", "I took my Valium."),
        ("quetiapine", "I took my olanzapine."),
        ("modafinil", "I took my armodafinil."),
        ("Strattera", "I took my Lunesta."),
        ("methylphenidate", "I took my methadone."),
        ("atomoxetine", "I took my atorvastatin."),
        ("omeprazole", "I took my aripiprazole."),
        ("melatonin", "I took my meloxicam."),
        ("propranolol", "I took my atenolol."),
        ("venlafaxine", "I took my desvenlafaxine."),
        ("Effexor", "I took my Flexeril."),
        ("clonidine", "I took my quinidine."),
        ("lisinopril", "I took my ramipril."),
        ("Seroquel", "I took my sertraline."),
    ],
    "held-out": [
        ("Celexa", "I took my Celebrex."),
        ("Zyprexa", "Just had Zyrtec with breakfast."),
        ("Xanax", "I took my Zantac."),
        ("Lamictal", "Skip the Lamisil today."),
        ("trazodone", "I took my tramadol."),
        ("metformin", "I took my metronidazole."),
        ("bupropion", "Just had buspirone with breakfast."),
        ("lorazepam", "I took my alprazolam."),
        ("clonazepam", "I took my clozapine."),
        ("Paxil", "I took my Plavix."),
        ("Prozac", "Skip the Prilosec today."),
        ("guanfacine", "I took some guaifenesin."),
        ("prednisone", "I took my prednisolone."),
        ("risperidone", "I took my ropinirole."),
        ("fluoxetine", "I took my paroxetine."),
        ("Topamax", "I took my Toprol."),
        ("Ambien", "Buy an ambient light."),
        ("Lyrica", "Print the lyrics for choir."),
        ("Keppra", "I kept her number somewhere."),
        ("Latuda", "Look up the latitude."),
        ("Daytrana", "Book the day train home."),
        ("Pristiq", "Keep the kitchen pristine."),
        ("lithium", "Give the list to him."),
        ("Metadate", "Fix the metadata today."),
    ],
}


@dataclass(frozen=True)
class Line:
    text: str
    voice: str
    name: str
    vocabulary: list[str]


def naming(group: str) -> Iterator[Line]:
    meds = MEDS[group].split()
    for index, name in enumerate(meds):
        taken = sorted(meds[(index + step) % len(meds)] for step in (0, 7, 13))
        for turn, voice in enumerate(VOICES):
            yield Line(_SENTENCES[(index * 3 + turn) % len(_SENTENCES)].format(name), voice, name, taken + PROJECTS)


def near_misses(group: str) -> Iterator[Line]:
    for name, text in NEAR_MISSES[group]:
        for voice in ("ljspeech", "john"):
            yield Line(text, voice, name, [name, "metformin", "vitamin D", *PROJECTS])
