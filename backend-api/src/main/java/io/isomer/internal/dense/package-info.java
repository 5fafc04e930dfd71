/** Factorisations and Fourier transforms in plain Java, for the engines that have none. */
@NullMarked
package io.isomer.internal.dense;

import org.jspecify.annotations.NullMarked;
