/** The interface for backend authors. Start from {@link io.isomer.spi.Engine}. */
@NullMarked
package io.isomer.spi;

import org.jspecify.annotations.NullMarked;
