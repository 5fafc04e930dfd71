/** The way from a public method to its rule. */
@NullMarked
package io.isomer.internal.calls;

import org.jspecify.annotations.NullMarked;
