/** All that is known of each op that an engine can be asked for. */
@NullMarked
package io.isomer.internal.prims;

import org.jspecify.annotations.NullMarked;
