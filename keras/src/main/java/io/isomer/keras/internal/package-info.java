/** Tables of classes, JSON and HDF5. Not for users. */
@NullMarked
package io.isomer.keras.internal;

import org.jspecify.annotations.NullMarked;
