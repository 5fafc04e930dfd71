/** Sentence embeddings with an ONNX model. */
@NullMarked
package io.isomer.onnx.examples;

import org.jspecify.annotations.NullMarked;
