/** Reverse-mode differentiation: what a tape notes, and the pass back over it. */
@NullMarked
package io.isomer.internal.gradients;

import org.jspecify.annotations.NullMarked;
