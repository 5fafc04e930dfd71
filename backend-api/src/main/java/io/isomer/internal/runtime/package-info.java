/**
 * Storage, tensor lifetimes, memory accounting and dispatch. Each public call runs in an {@code
 * OpContext}, which sends every op to the engine or to a trace, and notifies the gradient tapes.
 * Operations are written with the methods of {@code Value}.
 */
@NullMarked
package io.isomer.internal.runtime;

import org.jspecify.annotations.NullMarked;
