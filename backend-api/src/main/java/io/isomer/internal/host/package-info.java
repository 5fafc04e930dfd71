/** Java data into tensors, and tensors into Java data and text. */
@NullMarked
package io.isomer.internal.host;

import org.jspecify.annotations.NullMarked;
