/** Benchmarks beside the peers, and the soak run. */
@NullMarked
package io.isomer.benchmarks;

import org.jspecify.annotations.NullMarked;
