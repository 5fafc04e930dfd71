/** Compilation: traced programs, how they are simplified and run, and control flow. */
@NullMarked
package io.isomer.internal.programs;

import org.jspecify.annotations.NullMarked;
