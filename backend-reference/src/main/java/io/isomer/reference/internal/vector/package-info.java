/**
 * The inner loops of the tuned kernels, on the Vector API. They are loaded by name, and only if the
 * JVM has {@code jdk.incubator.vector}.
 */
@NullMarked
package io.isomer.reference.internal.vector;

import org.jspecify.annotations.NullMarked;
