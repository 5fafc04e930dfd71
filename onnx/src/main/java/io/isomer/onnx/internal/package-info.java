/** What Isomer's other modules use of this one. */
@NullMarked
package io.isomer.onnx.internal;

import org.jspecify.annotations.NullMarked;
