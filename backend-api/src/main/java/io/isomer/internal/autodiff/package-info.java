/** Reverse-mode differentiation: what a tape notes, and the pass back over it. */
@NullMarked
package io.isomer.internal.autodiff;

import org.jspecify.annotations.NullMarked;
