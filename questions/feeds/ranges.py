import math


def round_outwards(low: float, high: float) -> tuple[float, float]:
    """Round a range's ends to the first digit or two in which they differ.

    >>> round_outwards(1.0712, 1.1391), round_outwards(-3.2, 14.1)
    ((1.07, 1.14), (-4.0, 15.0))
    """
    digits = -math.floor(math.log10((high - low) / 3))
    scale = 10.0**digits
    return (
        round(math.floor(low * scale) / scale, digits),
        round(math.ceil(high * scale) / scale, digits),
    )


def two_figures(value: float) -> float:
    return float(f"{value:.2g}")
