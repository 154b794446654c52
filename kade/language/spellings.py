"""The many ways to type a word, each mapped to the one that the grammar and the rules use."""

NEGATING_EMOJI = (*"❌🚫👎⛔🛑🙅✖❎✗✘🤥", "🙂\u200d↔")
"""Each is read as the word "no"."""
DOUBTING_EMOJI = "❓❔⁉🤔🤷🤨🧐🫤😕"
"""Each is read as a question mark."""
_VARIANTS = {
    "tomorrow": "2morrow 2moro tmrw tmr tmw tmrow tmoro tomoz tommorow tomoro tomrw tmro tmmrw tomm tomo 2mrw",
    "today's": "todays",
    "tomorrow's": "tomorrows tmrws",
    "tonight's": "tonights",
    "yesterday's": "yesterdays",
    "today": "tdy todya 2day tday toady",
    "tonight": "tonite 2nite 2night tonigt tnite",
    "yesterday": "yday yest",
    "night": "nite",
    "morning": "morn mornin moring mornign morining",
    "afternoon": "arvo aft",
    "tth": "t/th tu/th",
    "mwf": "m/w/f",
    "noon": "midday noontime noonish",
    "lunch": "lunchtime",
    "dinner": "dinnertime supper suppertime teatime",
    "second": "seconds sec secs",
    "minute": "minutes min mins minuts mintues minuets minuites minites mintes",
    "hour": "hours hr hrs",
    "day": "days",
    "week": "weeks wk wks",
    "fortnight": "fortnights",
    "month": "months mth mths mos",
    "weekend": "wknd wkend wkd",
    "weekdays": "wkdays",
    "weekly": "wkly",
    "next": "nxt",
    "evening": "evenin evning eveing",
    "eod": "cob",
    "year": "years yr yrs",
    "decade": "decades",
    "monday": "mondy munday mondya",
    "sunday": "sundy sundya",
    "tuesday": "tue tues",
    "wednesday": "weds wensday wendsday wednes wedensday",
    "thursday": "thu thur thurs",
    "friday": "fri firday fridy frday fridya",
    "february": "feb",
    "april": "apr",
    "august": "aug",
    "september": "sep sept",
    "october": "oct",
    "november": "nov",
    "december": "dec",
    "until": "till til untill",
    "through": "thru",
    "every": "each evry",
    "annually": "yearly annual",
    "at": "@",
    "and": "&",
    "a": "an",
    "around": "approx approximately roughly",
    "exactly": "precisely",
    "before": "b4",
    "about": "abt",
    "please": "pls plz plse pleas kindly",
    "thanks": "thx thanx thnx thks ty tysm thankyou cheers",
    "ok": "okay okie okey kk alright",
    "you": "u",
    "your": "ur",
    "no": " ".join(NEGATING_EMOJI),
    "nevermind": "nvm nm",
    "remind": "remid remnd reming remine remimd remindd rmd rmind reminde remmind",
    "reminder": "remider remindr",
    "recurring": "reoccurring reoccuring recuring",
    "todo": "task",
    "todos": "tasks",
    "med": "medication medicine",
    "meds": "medications medicines",
    "whats": "wats whts",
    "took": "tooked toook tok",
    "taken": "tkaen taekn takne tkn takn",
    "done": "doneee donee donezo dun",
    "snooze": "snoze snooz snoooze",
    "deactivate": "deactive deactivte decativate",
    "daily": "dialy daly",
    "because": "bc cuz cos",
    "with": "w",
}
SPELLINGS = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}

# One slip in these makes no other word, so it is forgiven. "Friday" is one slip from "Frida".
LONG_WORDS = (
    *("tomorrow", "tonight", "yesterday", "afternoon", "midnight", "tuesday", "wednesday", "thursday", "saturday"),
    *("january", "february", "september", "october", "november", "december"),
)

AFTER_DIGITS = {"m": "minute", "s": "second", "d": "day", "w": "week", "p": "pm", "a": "am", "x": "times"}
AFTER_DIGITS |= {"mo": "month", "y": "year"}

PAIRS = {
    ("a", "m"): "am",
    ("p", "m"): "pm",
    ("o", "clock"): "oclock",
    ("mid", "day"): "noon",
    ("mid", "night"): "midnight",
    ("mid", "morning"): "midmorning",
    ("mid", "afternoon"): "midafternoon",
    **{(end, part): end + part for end in ("early", "late") for part in ("morning", "afternoon", "evening")},
    ("noon", "time"): "noon",
    ("high", "noon"): "noon",
    ("a", "hundred"): "100",
    ("lunch", "time"): "lunch",
    ("dinner", "time"): "dinner",
    ("bed", "time"): "bedtime",
    ("week", "day"): "weekday",
    ("week", "end"): "weekend",
    ("work", "day"): "workday",
    ("parents", "evening"): "parentsevening",
    ("school", "day"): "workday",
    ("school", "night"): "schoolnight",
    ("school", "nights"): "schoolnight",
    ("all", "right"): "ok",
    ("new", "year"): "newyear",
    ("new", "year's"): "newyear",
    ("m", "f"): "weekdays",
    ("semi", "annually"): "semiannually",
    ("bi", "weekly"): "biweekly",
    ("never", "mind"): "nevermind",
    ("to", "morrow"): "tomorrow",
    ("thank", "you"): "thanks",
}

_ONES = "zero one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: str(value) for value, word in enumerate(f"{_ONES} {_TEENS}".split())}
NUMBERS |= {word: f"{value}0" for value, word in enumerate(_TENS.split(), 2)} | {"fourty": "40"}

# "second" is left a word, since it is also a unit.
ORDINALS = {"first": "1st", "third": "3rd", "fifth": "5th", "eighth": "8th", "ninth": "9th", "twelfth": "12th"}
ORDINALS |= {f"{word}th": f"{NUMBERS[word]}th" for word in f"four six seven ten eleven {_TEENS}".split()}
ORDINALS |= {"twentieth": "20th", "thirtieth": "30th"}
