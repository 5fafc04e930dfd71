/** The public operations: each checks its arguments, infers its result and emits steps. */
@NullMarked
package io.isomer.internal.ops;

import org.jspecify.annotations.NullMarked;
