/** Graphs, and how their nodes run. */
@NullMarked
package io.isomer.onnx.internal.graph;

import org.jspecify.annotations.NullMarked;
