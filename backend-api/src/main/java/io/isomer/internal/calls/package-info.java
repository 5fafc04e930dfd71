/** The way from a public method to its definition. */
@NullMarked
package io.isomer.internal.calls;

import org.jspecify.annotations.NullMarked;
