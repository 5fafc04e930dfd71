package io.isomer.keras;

import java.util.List;
import java.util.Map;

/**
 * The logs of a run.
 *
 * @param epochs for each epoch, the loss and the metrics by name, such as "loss" and "val_accuracy"
 */
public record History(List<Map<String, Double>> epochs) {
  /** Copies the list. */
  public History {
    epochs = List.copyOf(epochs);
  }

  /** One log's value in each epoch. */
  public double[] get(String name) {
    return epochs.stream()
        .mapToDouble(
            logs -> {
              Double value = logs.get(name);
              if (value == null) {
                throw new IllegalArgumentException(
                    "there is no log \"" + name + "\", only " + logs.keySet());
              }
              return value;
            })
        .toArray();
  }

  /** One log's value in the last epoch. */
  public double last(String name) {
    return get(name)[epochs.size() - 1];
  }
}
