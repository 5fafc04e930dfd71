/** How tensors lie in memory, and what all kernels share: allocation, strides and threads. */
@NullMarked
package io.isomer.reference.internal.storage;

import org.jspecify.annotations.NullMarked;
