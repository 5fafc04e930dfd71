"""Prints the polynomials of FloatFunctions.java, highest power first."""

import numpy as np
from scipy.special import erf, erfc, erfcx


def fit(name, argument, value, weight, degree):
    powers = np.vander(argument, degree + 1) * weight[:, None]
    scales = np.abs(powers).max(axis=0)
    coefficients = np.linalg.lstsq(powers / scales, value * weight, rcond=None)[0] / scales
    error = np.abs((np.polyval(coefficients, argument) - value) * weight).max()
    print(name, f"{error:.1e}", ", ".join(f"{np.float32(c)!s}f" for c in coefficients))


nodes = (1 - np.cos(np.linspace(0, np.pi, 4001)[1:])) / 2

# erf(x) = tanh(x P(x²)), up to where it rounds to 1.
x = 4 * nodes
inverse = np.log1p(2 * erf(x) / erfc(x)) / 2
fit("ERF", x * x, inverse / x, x * erfc(x) * (1 + erf(x)) / erf(x) + 1e-5, 8)

# erfc(x) = exp(-x²) t P(t - 1/2) with t = 2 / (2 + x), up to where it underflows.
x = 10.1 * nodes
t = 2 / (2 + x)
fit("ERFC", t - 0.5, erfcx(x) / t, t / erfcx(x), 8)
