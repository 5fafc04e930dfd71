/** Isomer as an engine for Deep Java Library. */
@NullMarked
package io.isomer.djl;

import org.jspecify.annotations.NullMarked;
