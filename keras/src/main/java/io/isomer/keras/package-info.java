/** Keras's layers, training and files, on any backend. Start at {@link io.isomer.keras.Model}. */
@NullMarked
package io.isomer.keras;

import org.jspecify.annotations.NullMarked;
