#!/usr/bin/env python3
"""Prints the constants of InverseErf.java, and the largest relative error of each fit.

With s = sqrt(6 - log(1 - x^2)), a polynomial in (1 / s - middle) * scale gives erfinv(x) / (x s).
"""

import mpmath

mpmath.mp.dps = 60
OFFSET = 6


def ratio(inverse):
    x = mpmath.sqrt(-mpmath.expm1(OFFSET - inverse**-2))
    return mpmath.re(mpmath.erfinv(x) / x * inverse)


# The least 1 / s is past that of the float just below 1.
for dtype, least, terms in ("float32", 0.21, 12), ("float64", 0.15, 40):
    most = 1 / mpmath.sqrt(OFFSET + mpmath.mpf(10) ** -30)
    middle, scale = float((most + least) / 2), float(2 / (most - least))
    fit, error = mpmath.chebyfit(
        lambda t: ratio(min(middle + t / scale, most)), [-1, 1], terms, error=True, asc=False
    )
    print(dtype, float(error / ratio(most)), middle, scale, [float(c) for c in fit])
