/** What an engine declines, written in terms of primitives. */
@NullMarked
package io.isomer.internal.compose;

import org.jspecify.annotations.NullMarked;
