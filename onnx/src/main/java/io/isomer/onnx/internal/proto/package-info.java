/** ONNX files as protobuf messages and tensors. */
@NullMarked
package io.isomer.onnx.internal.proto;

import org.jspecify.annotations.NullMarked;
