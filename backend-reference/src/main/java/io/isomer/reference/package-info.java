/**
 * The pure-Java backend. Load it with {@code Backends.load("reference")}. {@code Kernels} maps op
 * codes to kernels, and {@code Scheduler} fuses the ops of a compiled program.
 */
@NullMarked
package io.isomer.reference;

import org.jspecify.annotations.NullMarked;
