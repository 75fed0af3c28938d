"""A use of every command and button. `benchmarks.actors` explains the notation."""

WORTH = "/worth {open} | ±30% x3 | ±5% cost 10 | above 100 => forecast"
_LARGEST_WORTH = "/worth 20 20.1 20.3 20.4 21 95|range 1..100|log|step 0.1" + 6 * (
    "|±1+±10%+poll 50+above 40"
)

PLAYERS = [
    ["/start", "/help", "/cancel", "/questions => Closes", "/me => Cup"],
    ["/ranking => Cup", "[Next]", "[This month]", "[All time]", "/contest => Cup", "[Cup] => Cup"],
    ["/team => Team 1", "/team #1 => Team"],
    [
        "group: [My forecast] => Your forecast",
        "group: [My result]",
        "group: [I know this one] => Tap again",
        "group: [Forecast]",
        "group: [=ch:1]",
    ],
    [
        "/start q{open}",
        "20 35 42 48 60 95 => Saved",
        "[Change a number] => which",
        "[1%]",
        "[Help]",
        "[Keep] => Saved",
    ],
    ["/start q{open}", "20 35 42 48 60", "[=eg:{open}:5]", "95 => Saved"],
    ["/start q{open}", "20 42 35 48 60 95", "[Sort them] => Saved"],
    ["/start q{open}", "[Change a number]", "[All six]", "20", "[=eo:{open}]"],
    ["/start q{open}", "80-95 because of the holidays => Saved", "[Wider]", "[What it pays]"],
    ["/start q{open}", "88 => take", "± 5 => Saved"],
    ["/history", "/chance 1 120 => chance", "/teams => Team 1", "/ranking teams => Team 1"],
    [
        "/predict Will I finish the book? 60% | resolves 2w => Saved",
        "/predict How far will I run? 8-12 | resolves 2w => Saved",
    ],
    ["/daily", "/daily on", "/profile", "[Language]"],
    ["/worth", WORTH, "/worth 1 => crowd", f"{_LARGEST_WORTH} => six numbers"],
    ["/practice", "[Topic]", "[Space]", "[Start]", "1 2 3 4 5 6", "[Lock it in]"],
    ["/practice 5", "/practice", "[Resume]", "/practice", "[End practice]", "[Options]", "[=me:0]"],
    ["/profile", "[Nickname]", "Fox => Fox", "/nickname Owl => Owl", "/silence", "/remind"],
    ["/mydata", "/deleteme", "[Delete it all] => deleted"],
]

ORGANISERS = [
    [
        "/ask How many will come? | range 0..80 | closes fri 17:00 UTC => Posted",
        "/extend {open} 2h => Now closes",
        "/clarify {open} Open tickets only => Added",
        "/clue {open} It is raining | in 2h",
        "/clue {open}",
        "[Withdraw] => Withdrew",
    ],
    [
        "/ask When will it ship? | range 2040-02-01..2040-04-30 => Posted",
        "/ask Will we sign? | yes/no => Posted",
        "/ask Sign-ups in the week of {{date}}? | range 100..600 | every monday 09:00 UTC",
        "/edit {open} How many will there be?",
        "/waiting",
    ],
    ["/assign 9", "/assign", "/quiz 10 90s", "/quiz end"],
    [
        "/ask How tall is our building?",
        "5..90",
        "[No]",
        "[1 day]",
        "[Not yet]",
        "[Post] => Posted",
    ],
    [
        "/settings => Settings",
        "[Trivia in contests]",
        "[On] => count in",
        "/settings zone Berlin => Europe/Berlin",
        "/ask random => Posted",
    ],
    [
        "/organiser => Organisers",
        "/organiser Player 30 => now an organiser",
        "/team add Sales => Sales",
        "/team assign " + ", ".join(f"Player {n}" for n in range(21, 31)) + " to Sales => Now in",
        "/log",
        "[Older]",
    ],
    [
        "/settings zone Berlin",
        "/drops monthly on the 1st, from the queue",
        "[All drops]",
        "[Pause 1]",
        "/drops",
        "[New drop]",
    ],
    [
        "a pack of 1000 questions",
        "[To page 2]",
        "[Import]",
        "[See the queue]",
        "[2]",
        "[Remove]",
        "/queue",
        "[Add questions]",
        "How many will stay? | range 0..80",
        "[Cancel]",
    ],
]

# Work that grows with the whole group. Each list starts from a fresh copy of the game.
FINALS = [
    "/void {open} => Voided",
    "/void {next} => Voided",
    "/void {last} => Voided",
    "group: /contest end now => Cup",
]
HEAVY = [
    [
        "/export => closed questions",
        "/report",
        "/exclude Player 30 => no longer",
        "/include Player 30 => can forecast again",
        "/close {open} => Closed",
        *FINALS,
    ],
    [
        "group: /resolve {open} 100 => Answer",
        "group: /resolve {open} 110 => Corrected",
        "/void 1 => Voided",
        "/restore 1 => Restored",
        "/clue {next} Monday's queue was 38 => Released",
    ],
]
