"""Linear algebra, Fourier transforms and images."""

from . import images, matrices, spectra

FAMILIES = matrices.FAMILIES + spectra.FAMILIES + images.FAMILIES
