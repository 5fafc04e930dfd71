package io.isomer.djl.internal;

import ai.djl.ndarray.internal.NDArrayEx;

/** What the families of {@link NDArrayEx}'s methods are written with. */
interface Extension extends NDArrayEx {
  @Override
  IsomerArray getArray();
}
