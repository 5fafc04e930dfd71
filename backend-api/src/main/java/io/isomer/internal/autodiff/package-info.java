/**
 * Reverse-mode differentiation. A {@code Recording} holds the ops of one tape, and a {@code
 * BackwardPass} applies their VJP rules in reverse. {@code Differentiation} builds {@code grad},
 * {@code vjp}, {@code jvp} and the other transforms on those.
 */
@NullMarked
package io.isomer.internal.autodiff;

import org.jspecify.annotations.NullMarked;
