/**
 * Matrix factorizations and Fourier transforms on Java doubles. They run on the host for an engine
 * that has no kernel for them.
 */
@NullMarked
package io.isomer.internal.dense;

import org.jspecify.annotations.NullMarked;
