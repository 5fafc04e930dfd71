package io.isomer.keras.internal.layers;

import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;

/** Every class of layer. */
public final class Catalog {
  /** The option of a layer from a Keras 2 file, which goes on computing as it did there. */
  public static final String KERAS_2 = "from_keras_2";

  public static final Table<Kind> LAYERS =
      new Table<>(
          "layer",
          "keras.layers",
          "name=null trainable=true dtype=null activity_regularizer=null !autocast=true !lora_rank=null"
              + " !lora_alpha=null !quantization_config=null "
              + KERAS_2
              + "=false");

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
