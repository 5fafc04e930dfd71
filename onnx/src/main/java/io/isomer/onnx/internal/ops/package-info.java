/** ONNX's operators, as tables of formulas. */
@NullMarked
package io.isomer.onnx.internal.ops;

import org.jspecify.annotations.NullMarked;
