package io.isomer.keras.internal.layers;

import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;

/** Every class of layer. */
public final class Catalog {
  public static final Table<Kind> LAYERS =
      new Table<>(
          "layer",
          "keras.layers",
          "name=null trainable=true dtype=null activity_regularizer=null !autocast=true !lora_rank=null"
              + " !lora_alpha=null !quantization_config=null");

  static {
    CoreLayers.addTo(LAYERS);
    ActivationLayers.addTo(LAYERS);
    Convolutions.addTo(LAYERS);
    Poolings.addTo(LAYERS);
    Normalizations.addTo(LAYERS);
    Attentions.addTo(LAYERS);
    Recurrences.addTo(LAYERS);
    Cells.addTo(LAYERS);
    Merges.addTo(LAYERS);
    Reshapings.addTo(LAYERS);
    Dropouts.addTo(LAYERS);
    Images.addTo(LAYERS);
  }

  private Catalog() {}
}
