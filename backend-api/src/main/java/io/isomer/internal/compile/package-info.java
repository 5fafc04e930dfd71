/** Compilation: traced programs, how they are simplified and run, and control flow. */
@NullMarked
package io.isomer.internal.compile;

import org.jspecify.annotations.NullMarked;
