"""Each kind of estimate: its wording, and the arithmetic from two sourced figures to its answer.

In a recipe `a` and `b` are the names of the things compared, and `x` and `y` their figures.
"""

from collections.abc import Callable
from operator import sub, truediv
from typing import NamedTuple

ANAGE = "AnAge, Human Ageing Genomic Resources (CC BY 3.0)"
ECONOMIST = "The Economist, Big Mac index (CC BY 4.0)"
F1DB = "F1DB (CC BY 4.0)"
FACTBOOK = "The World Factbook, US Central Intelligence Agency (public domain)"
GEONAMES = "GeoNames (CC BY 4.0), computed from its coordinates"
MARTJ42 = "martj42, international football results (CC0)"
MENDELEEV = "mendeleev 1.4.0, by Lukasz Mentel (MIT)"
NASA = "NASA NSSDCA Planetary Fact Sheet (US government data)"
NATURAL_EARTH = "Natural Earth (public domain)"
USDA = "US Department of Agriculture, National Nutrient Database (public domain)"
WIKIDATA = "Wikidata contributors (CC0)"
WORLD_BANK = "World Bank, through Gapminder (CC BY 4.0)"


class Recipe(NamedTuple):
    question: str
    unit: str
    source: str
    working: str
    answer: Callable[[float, float], float]
    # A gap between two years is remembered more than it is reasoned out.
    lively: bool = True


RECIPES = {
    "heavier": Recipe(
        "How many times as heavy as {b} is {a}, both full-grown?",
        "times", ANAGE, "{x} kg ÷ {y} kg", truediv,
    ),
    "grows": Recipe(
        "How many times its birth weight does {a} weigh when full-grown?",
        "times", ANAGE, "{x} kg ÷ {y} kg", truediv,
    ),
    "litre": Recipe(
        "What would a one-litre carton weigh if it were a block of pure {a}?",
        "kg", MENDELEEV, "1000 cm³ × {x} g/cm³", lambda x, _y: x,
    ),
    "tonne": Recipe(
        "How long is the edge of a one-tonne cube of {a}?",
        "cm", MENDELEEV, "the cube root of 1,000,000 g ÷ {x} g/cm³",
        lambda x, _y: (1e6 / x) ** (1 / 3),
    ),
    "commoner": Recipe(
        "By weight, how many times as much {a} as {b} is in the Earth's crust?",
        "times", MENDELEEV, "{x} mg/kg ÷ {y} mg/kg", truediv,
    ),
    "diet": Recipe(
        "To get a day's 2,000 kilocalories from {a} alone, how many kilograms would you need?",
        "kg", USDA, "2000 kcal ÷ {x} kcal in 100 g", lambda x, _y: 200 / x,
    ),
    "calories": Recipe(
        "How many grams of {b} have the calories of 100 g of {a}?",
        "grams", USDA, "100 g × {x} kcal ÷ {y} kcal", lambda x, y: 100 * x / y,
    ),
    "cubes": Recipe(
        "The sugar in a kilogram of {a} would make how many 4-gram sugar cubes?",
        "cubes", USDA, "10 × {x} g in 100 g ÷ 4 g", lambda x, _y: 10 * x / 4,
    ),
    "fits": Recipe(
        "By area, how many times would {b} fit into {a}?",
        "times", FACTBOOK, "{x} km² ÷ {y} km²", truediv,
    ),
    "beach": Recipe(
        "If everyone in {a} stood along its coast, as the World Factbook measures it, how many "
        "people would share each kilometre?",
        "people", FACTBOOK, "{x} people ÷ {y} km", truediv,
    ),
    "mac": Recipe(
        "How many Big Macs would 100 US dollars have bought in {a} in January 2025?",
        "Big Macs", ECONOMIST, "$100 ÷ ${x}", lambda x, _y: 100 / x,
    ),
    "richer": Recipe(
        "Allowing for inflation, GDP per person in {a} in 2020 was how many times that of 1970?",
        "times", WORLD_BANK, "${x} ÷ ${y}, both in dollars of 2015", truediv,
    ),
    "raft": Recipe(
        "Drifting day and night at 4 km/h, how many days would a raft take down the whole {a}?",
        "days", FACTBOOK, "{x} km ÷ 96 km a day", lambda x, _y: x / 96,
    ),
    "stairs": Recipe(
        "How many 18-centimetre stairs would lead from sea level to the top of {a}?",
        "stairs", NATURAL_EARTH, "{x} m ÷ 0.18 m", lambda x, _y: x / 0.18,
    ),
    "crowded": Recipe(
        "Spread evenly over {a}, how many of its people would be on each square kilometre?",
        "people", FACTBOOK, "{x} people ÷ {y} km²", truediv,
    ),
    "outnumber": Recipe(
        "For each person in {b}, how many people live in {a}?",
        "people", FACTBOOK, "{x} people ÷ {y} people", truediv,
    ),
    "sunlight": Recipe(
        "How many minutes does sunlight take to reach {a}, on average?",
        "minutes", NASA, "{x} million km ÷ 17.99 million km a minute", lambda x, _y: x / 17.99,
    ),
    "drive": Recipe(
        "Driving non-stop at 100 km/h, how many days would a lap of the equator of {a} take?",
        "days", NASA, "π × {x} km across ÷ 2400 km a day", lambda x, _y: 3.14159 * x / 2400,
    ),
    "scales": Recipe(
        "What would bathroom scales read on {a} for someone who weighs 70 kg on Earth?",
        "kg", NASA, "70 kg × {x} m/s² ÷ {y} m/s²", lambda x, y: 70 * x / y,
    ),
    "volume": Recipe(
        "Taking both as balls, how many times would {b} fit inside {a}, by volume?",
        "times", NASA, "({x} km across ÷ {y} km across)³", lambda x, y: (x / y) ** 3,
    ),
    "marathon": Recipe(
        "How many laps of the Formula One circuit {a} make a marathon?",
        "laps", F1DB, "42.195 km ÷ {x} km", lambda x, _y: 42.195 / x,
    ),
    "goal": Recipe(
        "At 90 minutes a match, how many minutes passed for each goal at the men's football "
        "World Cup of {a}?",
        "minutes", MARTJ42, "{x} matches × 90 minutes ÷ {y} goals", lambda x, y: 90 * x / y,
    ),
    "online": Recipe(
        "The share of people online in {a} in 2020 was how many times that of 2000?",
        "times", WORLD_BANK, "{x}% ÷ {y}%", truediv,
    ),
    "walk": Recipe(
        "Walking 30 km a day in a straight line, how many days would you take from {a} to {b}?",
        "days", GEONAMES, "{x} km ÷ 30 km a day", lambda x, _y: x / 30,
    ),
    "flight": Recipe(
        "Flying straight at 900 km/h, how many hours would you take from {a} to {b}?",
        "hours", GEONAMES, "{x} km ÷ 900 km/h", lambda x, _y: x / 900,
    ),
    "gap": Recipe(
        "How many years passed between {b} and {a}?",
        "years", WIKIDATA, "{x} − {y}", sub, lively=False,
    ),
}  # fmt: skip
