"""Shares as they read in a sentence."""


def percent(share: float) -> str:
    """A share from 0 to 1 as a percentage, such as "27%".

    Only none is "0%" and only all is "100%": 199 of 200 is "99.5%", and 1 of 1,000 is "0.1%".
    """
    for decimals in range(4):
        rounded = round(100 * float(share), decimals)
        if share in (0, 1) or rounded not in (0, 100):
            return f"{rounded:.{decimals}f}%"
    return "under 0.001%" if share < 0.5 else "over 99.999%"
