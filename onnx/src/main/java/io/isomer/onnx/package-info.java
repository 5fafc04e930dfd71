/** Runs and fine-tunes ONNX models, on any backend. Start at {@link io.isomer.onnx.OnnxModel}. */
@NullMarked
package io.isomer.onnx;

import org.jspecify.annotations.NullMarked;
