/** Shapes, promotion and literals, as pure functions. */
@NullMarked
package io.isomer.internal.types;

import org.jspecify.annotations.NullMarked;
