"""The English keywords that the parsers know. Another language would need a table like this.

Names of months and weekdays come from Babel. Word order stays in each parser's own patterns.
"""

# Numbers. A multiplier's value is its power of ten; a few foreign ones are common enough to take.
SCALE_WORDS = {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
MULTIPLIERS = {
    **SCALE_WORDS,
    **{f"{word}s": power for word, power in SCALE_WORDS.items()},
    **dict.fromkeys(("k", "к", "тыс"), 3),
    **dict.fromkeys(("m", "mn", "mln", "mil", "mio", "млн"), 6),
    **dict.fromkeys(("b", "bn", "bln", "mrd", "млрд"), 9),
    **{"hundred": 2, "tn": 12, "trn": 12, "万": 4, "亿": 8, "億": 8},
}
# These may also be ordinary words, so a number that has one is shown back.
SLANG_SCALES = {
    **{"grand": "thousand", "thou": "thousand", "mill": "million"},
    **{"bil": "billion", "bill": "billion"},
}
# Units for which a letter may be either the unit or a multiplier.
SHORT_FOR = {"m": ("m", "min", "mins", "minutes", "miles", "months"), "k": ("k", "kelvin")}
# Units that a small "m" stands for, and how many metres or minutes make one of some others.
METRES_OR_MINUTES = r"(?:m|mins?|minut\w+|met(?:re|er|ro)s?|мин\w*|м|метр\w*)\b"
M_IN_UNIT = {
    "km|kilomet(?:re|er)s?": "1000",
    "cm|centimet(?:re|er)s?": "0.01",
    "mm|millimet(?:re|er)s?": "0.001",
    "ft|feet|foot": "0.3048",
    "yd|yards?": "0.9144",
    "s|secs?|seconds?": "1/60",
    "h|hrs?|hours?": "60",
    "days?": "1440",
}
# Units that convert into each other, and their sizes.
UNIT_SIZES = [
    {
        **{"mg": "0.001", "g|grams?": "1", "kgs?|kilo(?:gram)?s?": "1000", "t|tonnes?": "1e6"},
        **{"oz|ounces?": "28.349523125", "lbs?": "453.59237"},
    },
    {
        **{"mm": "0.001", "cm": "0.01", "m|met(?:re|er)s?": "1", "km|kilomet(?:re|er)s?": "1000"},
        **{"in|inch(?:es)?": "0.0254", "ft|feet|foot": "0.3048", "mi|miles?": "1609.344"},
    },
    {
        **{"ms": "0.001", "s|secs?|seconds?": "1", "m|mins?|minutes?": "60"},
        **{"h|hrs?|hours?": "3600", "d|days?": "86400", "w|weeks?": "604800"},
        **{"months?": "2629800", "yrs?|years?": "31557600"},
    },
    {"ml": "1", "cl": "10", "l|lit(?:re|er)s?": "1000"},
    {"p|pence": "1", "£|gbp|pounds?|quid": "100"},
    {"c|cents?": "1", "[$€]|usd|eur|dollars?|euros?": "100"},
]
# These are usually counted whole.
CALENDAR_UNITS = "d|days?|w|weeks?|months?|yrs?|years?"
# Words that follow metres or minutes, and so are no unit that could be counted in millions.
EXTENTS = ("tall", "high", "long", "deep", "wide", "away", "late", "early")
TONNES = r"(?:t|tons?|tonnes?)\b"
BEFORE_A_NUMBER = "about|around|maybe|i'd say"
BEFORE_A_CORRECTION = "sorry|oops|no,? wait|i meant?|make (?:it|that)"
BEFORE_A_FORECAST = (
    "ok|okay|my|mine|is|are|new|final|forecast|guess|answer|numbers|breaks|update|revised"
    "|actually|i'd say|i say|i think|i guess|i reckon|hm+"
    rf"|{BEFORE_A_CORRECTION}|wait(?! \d)|let's say"
)
AFTER_A_FORECAST = "i think|i guess|i reckon|i'd say|or so|maybe|probably|perhaps|roughly|ish|imo"
# A number after one of these is a limit, and no best guess.
BEFORE_A_LIMIT = "at least|at most|(?:more|less|fewer) than|over|under|above|below|up to"
BEFORE_A_MAXIMUM = "up to|at most|no more than|max(?:imum)?|under|(?:less|fewer) than"
BEFORE_A_RANGE = "between|from|somewhere|some ?time(?: in)?|roughly|approx|probably|perhaps"
THROUGH, GIVE_OR_TAKE = "to|through", "give or take|plus or minus|plus[ /-]minus"
# These surround a value whose chance is asked for, and change nothing.
UP_TO = r"^(?:by|under|below|up to|at most) | or (?:less|fewer|lower|earlier|sooner)$"
# These ask instead for the chance of more than the value.
BEYOND = r"^(?:after|later than|above|over|more than) "
# These put off the request for a prediction's answer.
NOT_YET = "not yet|later|ask tomorrow"
# These start a forecast's reason. The first kind is left out of it.
# With its usual misspellings: becuase, becasue, beacuse, becouse, bcoz.
BECAUSE = r"b(?:ea?)?c[aou]{1,3}(?:su?e|z)|becaus|['’]cause|bcz|b/c|coz|cuz|reason(?=:)"
SINCE = "since|due to"
BEFORE_A_BEST_GUESS = "best guess|most likely|probably"
# These start a new clause, so they cannot be a unit or change the numbers before them.
CLAUSE_OPENERS = "the|i|we|he|she|they|it|there|my|our|their|his|her|everyone|nobody|given|based"
# Beside a percentage, these may make it the chance of no.
AGAINST = (
    r"against|not?|nope|never|\w+n['’]t|wont|cant|unlikely|impossible|doubt"
    r"|fails?|miss(?:es)?|slips?"
)
BELOW = "less than|below|under"

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **dict.fromkeys(("zero", "none", "nil", "nobody", "no one"), 0),
    **{word: n for n, word in enumerate(_UNITS.split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
}
NOT_UNITS = ("eow", "eom", "cob", "tbd", "max", "ish", "hoy", "xmas", "christmas", "weekends")
# Given as an answer, these say that there is none.
NO_ANSWER = "void(?:ed)?|cancel(?:l?ed)?|annul(?:led)?|called off|n/a|invalid"
# What people write before an answer that they mean to seal.
ANSWER = "answer|ans|secret|solution|spoiler"

# Times.
COUNTS = {"a": 1, "an": 1} | {word: n for word, n in NUMBER_WORDS.items() if 1 <= n <= 12}
SECONDS_IN = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks"), 7 * 86400),
}
DAYS_AHEAD = {
    "yesterday": -1,
    **dict.fromkeys(("today", "tonight"), 0),
    **dict.fromkeys(("tomorrow", "tmrw", "tmr"), 1),
    **dict.fromkeys(("day after tomorrow", "the day after tomorrow"), 2),
}
WEEKDAY = (
    r"(?:mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:rs?|rsday)?|fri(?:day)?"
    r"|sat(?:urday)?|sun(?:day)?)s?"
)
EXTRA_MONTH_NAMES = {"sept": 9}
# The time that each means by itself, and the hours that it can go with.
PARTS_OF_DAY = {
    "morning": ("09:00", range(1, 12)),
    "afternoon": ("15:00", range(12, 19)),
    "evening": ("18:00", range(16, 24)),
    "night": ("23:59", range(18, 24)),
}

# Dates as a question's values.
ASKS_WHEN = r"(?:by )?when|(?:on|by|at)? ?(?:what|which) (?:date|day)"
# After a comma, these show that an opening "When" was only a condition.
ASKS_OTHERWISE = "how|what|will"
INSIDE_A_DATE, ORDINAL_ENDINGS = "the|of|on", "st|nd|rd|th"
NEAR_DAYS = "today|tomorrow|yesterday|now"
UNTIL, BEFORE = "to|until|till|through", "before"
# The day that each stands for. A month with no 31st ends on its last day.
PARTS_OF_MONTH = {
    **{"start": 1, "beginning": 1, "early": 5},
    **{"middle": 15, "mid": 15, "late": 25, "end": 31},
}
NEVER = "never|not at all|(?:it )?(?:won't|will not|didn't|did not) happen"
DAYS_IN = {
    **dict.fromkeys(("d", "day", "days"), 1),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks"), 7),
    **dict.fromkeys(("mo", "month", "months"), 30),
}

# Experiments. Asking "below 5?" divides the answers exactly as "at least 5?" does.
ERROR = "error(?: of)?|plus or minus"
POLL = "poll|survey|sample|ask"
AT_LEAST = f"at least|before|{BELOW}|fewer than"
ABOVE = "at most|after|above|over|more than|greater than"
AND = "and"
TOGETHER_WITH = f"{AND}|plus|then|with"
OR = r"or(?! (?:minus|not?|so|more|less|better)\b)"
VERSUS = "vs|versus|compared (?:to|with)"
# In "ask 3 experts ±20" and "3 quotes each ±20", the error is each one's.
ASK, EACH, OVERALL = "ask", "each", "overall"

# After /quiz: what a host or a player does, and words that add nothing to a quiz's plan.
QUIZ_MOVES = {
    **dict.fromkeys(("start", "go", "begin"), "start"),
    **dict.fromkeys(("pause", "hold"), "pause"),
    **dict.fromkeys(("resume", "continue", "unpause"), "resume"),
    **dict.fromkeys(("skip", "next"), "skip"),
    **dict.fromkeys(("end", "stop", "cancel", "finish"), "end"),
    **{"join": "join", "leave": "leave"},
}
QUIZ_ROUNDS = "rounds?|questions?|q|x"
QUIZ_FILLER = "of|about|each|per|with|for|from|at|long|time|new|quiz|start"
