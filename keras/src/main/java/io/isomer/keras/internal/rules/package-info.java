/** Activations, initializers, losses, metrics and optimizers, as formulas. Not for users. */
@NullMarked
package io.isomer.keras.internal.rules;

import org.jspecify.annotations.NullMarked;
