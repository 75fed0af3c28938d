"""The quadratic rule worked directly from Brown's paper, sharing no code with the product.

It holds for breaks that are all at least 2% of the range apart.
"""

from itertools import pairwise

MASSES = (0.19, 0.2, 0.2, 0.2, 0.19)


def quadratic(breaks, answer, low, high):
    """Points, and their mean and variance by the player's own odds."""
    bands = list(pairwise(breaks))
    densities = [m * (high - low) / (b - a) for m, (a, b) in zip(MASSES, bands, strict=True)]
    energy = sum(m * d for m, d in zip(MASSES, densities, strict=True))

    def pays(density):
        return 10 * (2 * density - energy - 1)

    odds = [(0.02, pays(0))] + [(m, pays(d)) for m, d in zip(MASSES, densities, strict=True)]
    mean = sum(chance * paid for chance, paid in odds)
    hit = next((d for (a, b), d in zip(bands, densities, strict=True) if a <= answer < b), 0)
    return pays(hit), mean, sum(chance * (paid - mean) ** 2 for chance, paid in odds)


def percentile(breaks, answer, low, high):
    misses = [(answer - each) / (high - low) for each in breaks]
    levels = (0.01, 0.2, 0.4, 0.6, 0.8, 0.99)
    loss = sum(max(p * miss, (p - 1) * miss) for p, miss in zip(levels, misses, strict=True))
    return 100 * (1 - loss / 0.4099)


def typed(breaks):
    return " ".join(map(str, breaks))
