/**
 * The interface for backend authors. Implement {@link io.isomer.spi.Engine} for the primitives of
 * {@link io.isomer.spi.OpCode}, and register an {@link io.isomer.spi.EngineProvider}. Isomer
 * decomposes every other op, and derives the gradients.
 */
@NullMarked
package io.isomer.spi;

import org.jspecify.annotations.NullMarked;
