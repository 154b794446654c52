"""The many ways to type a word, each mapped to the one that the grammar and the rules use."""

_VARIANTS = {
    "tomorrow": "tmrw tmr tmw tmrow tmoro tomoz tomorow tommorow tommorrow tomorro tomoro tomorrw tomrrow tomarrow",
    "today": "tdy todya",
    "tonight": "tonite tonigt tonght",
    "yesterday": "yday yest",
    "night": "nite",
    "morning": "morn mornin",
    "afternoon": "arvo",
    "noon": "midday noontime noonish",
    "lunch": "lunchtime",
    "dinner": "dinnertime supper suppertime",
    "second": "seconds sec secs",
    "minute": "minutes min mins minuts mintues minuets",
    "hour": "hours hr hrs",
    "day": "days",
    "week": "weeks wk wks",
    "fortnight": "fortnights",
    "month": "months",
    "year": "years yr yrs",
    "monday": "mondy",
    "tuesday": "tue tues teusday tuseday",
    "wednesday": "weds wensday wednsday wendsday wedensday",
    "thursday": "thu thur thurs thrusday thurday",
    "friday": "fri firday",
    "saturday": "saterday",
    "february": "feb febuary",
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
    "before": "b4",
    "about": "abt",
    "please": "pls plz plse pleas kindly",
    "thanks": "thx thanx ty tysm thankyou cheers",
    "ok": "okay okey kk alright",
    "you": "u",
    "your": "ur",
    "no": "❌ 🚫 👎",
    "nevermind": "nvm nm",
    "remind": "remid remnd reming remine remimd remindd rmind reminde remmind",
    "reminder": "remider remindr",
    "todo": "task",
    "todos": "tasks",
    "med": "medication medicine",
    "meds": "medications medicines",
    "whats": "wats",
}
SPELLINGS = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}

AFTER_DIGITS = {"m": "minute", "s": "second", "d": "day", "w": "week", "p": "pm", "a": "am", "x": "times"}

PAIRS = {
    ("a", "m"): "am",
    ("p", "m"): "pm",
    ("o", "clock"): "oclock",
    ("mid", "day"): "noon",
    ("mid", "night"): "midnight",
    ("mid", "morning"): "midmorning",
    ("mid", "afternoon"): "midafternoon",
    ("lunch", "time"): "lunch",
    ("dinner", "time"): "dinner",
    ("bed", "time"): "bedtime",
    ("week", "day"): "weekday",
    ("bi", "weekly"): "biweekly",
    ("never", "mind"): "nevermind",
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
