package io.isomer.onnx.internal.ops;

import io.isomer.onnx.internal.graph.Table;

/** All operators. */
public final class Catalog {
  /** The prefix of ONNX Runtime's own operators. */
  static final String MICROSOFT = "com.microsoft.";

  public static final Table TABLE = new Table();

  static {
    Arithmetic.addTo(TABLE);
    Activations.addTo(TABLE);
    Creation.addTo(TABLE);
    Shaping.addTo(TABLE);
    Indexing.addTo(TABLE);
    Reductions.addTo(TABLE);
    Products.addTo(TABLE);
    Normalizations.addTo(TABLE);
    Convolutions.addTo(TABLE);
    Poolings.addTo(TABLE);
    Resizing.addTo(TABLE);
    Sampling.addTo(TABLE);
    Selection.addTo(TABLE);
    Recurrences.addTo(TABLE);
    Attentions.addTo(TABLE);
    MicrosoftAttentions.addTo(TABLE);
    Quantization.addTo(TABLE);
    QuantizedProducts.addTo(TABLE);
    Signals.addTo(TABLE);
    Texts.addTo(TABLE);
    Sequences.addTo(TABLE);
    ControlFlow.addTo(TABLE);
  }

  private Catalog() {}
}
