"""Keras on JAX, set to compute in float64. Import both from here."""

import os

os.environ["KERAS_BACKEND"] = "jax"

import jax
import jax.numpy as jnp
import keras
from keras.src.backend.common import dtypes as keras_dtypes

__all__ = ["jax", "jnp", "keras"]

jax.config.update("jax_enable_x64", True)
keras.config.set_floatx("float64")
# On JAX, Keras would narrow every result to 32 bits.
keras_dtypes.BIT64_TO_BIT32_DTYPE.clear()
