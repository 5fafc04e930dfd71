/**
 * Shape arithmetic, dtype promotion and the conversion of literals. These are pure functions, which
 * never touch an engine.
 */
@NullMarked
package io.isomer.internal.types;

import org.jspecify.annotations.NullMarked;
