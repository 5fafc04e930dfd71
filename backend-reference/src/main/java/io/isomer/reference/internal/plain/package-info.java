/** What each primitive means, for every dtype. {@code Kernels} maps op codes to kernels. */
@NullMarked
package io.isomer.reference.internal.plain;

import org.jspecify.annotations.NullMarked;
