/** The built-in layers' options and formulas. Not for users. */
@NullMarked
package io.isomer.keras.internal.layers;

import org.jspecify.annotations.NullMarked;
