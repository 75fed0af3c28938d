def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "forecast"), counted(2000, "forecast")
    ('1 forecast', '2,000 forecasts')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
