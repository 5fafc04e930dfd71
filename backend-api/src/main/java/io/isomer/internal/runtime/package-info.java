/** Lifetimes, memory accounting and the one dispatch point. */
@NullMarked
package io.isomer.internal.runtime;

import org.jspecify.annotations.NullMarked;
