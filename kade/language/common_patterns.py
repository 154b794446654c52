"""Pieces of pattern that the rules of several subjects share."""

from kade.language.word_classes import HESITATIONS

INTERJECTIONS = f"""
    {" | ".join(sorted(HESITATIONS))} | er | hmm | oh | ah | och | ok | k | so | and | also | now | just | actually
    | yes | yeah | yea | ya | yep | yup | aye | hey | hi | hiya | hello | yo | oi | kade | cade | righto | please
    | anyway | ugh | oops | whoops | omg | [my] god | gosh | damn | dammit | crap | shit | shoot | darn
    | btw | by the way | before i forget | go ahead and
"""
"""It only clears the throat at the start of a message."""
POLITELY = """
    (can | could | would | will) you [mind] | (i (need | want | would like) | id like) [for] you to
    | (can | could | may) i [please] (get | have) | (is it | would it be) possible [for you] to
"""
"""It turns a command into a request."""
CAN_YOU = "[please] [(can | could | would | will) you] [please]"
I_HAVE = "[i | ive | i have] [just | already | finally]"
"""It leads up to a verb in the past."""
MY = "[the | my | our]"
WHATS = "(whats | what is)"
SHOP = "[the] [grocery] (store | shop | shops | supermarket)"
