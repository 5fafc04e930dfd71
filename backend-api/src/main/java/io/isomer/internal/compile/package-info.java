/**
 * Tracing, compilation, control flow and {@code vectorizedMap}. A {@code CompiledFunction} caches
 * one {@code Specialization} for each combination of input types. That is simplified, partitioned
 * into the segments that the engine compiles, and run by the {@code Interpreter}.
 */
@NullMarked
package io.isomer.internal.compile;

import org.jspecify.annotations.NullMarked;
