/** Tensors as plain Java data, read and written without the help of the backend under test. */
@NullMarked
package io.isomer.conformance.internal.data;

import org.jspecify.annotations.NullMarked;
