"""Whole numbers of any size, as the values of options."""

import argparse
import math
import re
from decimal import Decimal

MAX_DIGITS = 4000  # Python refuses to print integers much longer than this
_POWER = re.compile(r"(\d{1,9})(?:\*\*|\^)(\d{1,9})")
_DECIMAL = re.compile(r"\+?\d+(\.\d*)?([eE][+-]?\d{1,9})?")


def count(text: str) -> int:
    """A whole number written as digits, 1e30, 2^64 or 10**30, read exactly."""
    word = text.strip().replace("_", "")
    too_long = argparse.ArgumentTypeError(f"at most {MAX_DIGITS} digits are allowed")
    if power := _POWER.fullmatch(word):
        base, exponent = map(int, power.groups())
        if exponent * math.log10(max(base, 1)) >= MAX_DIGITS:
            raise too_long
        return int(base**exponent)
    if _DECIMAL.fullmatch(word):
        number = Decimal(word)
        if number.adjusted() >= MAX_DIGITS:
            raise too_long
        if number == number.to_integral_value():
            return int(number)
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a whole number of at least 0, such as 100, 1e30 or 2^64"
    )
