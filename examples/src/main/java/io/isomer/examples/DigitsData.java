package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.keras.Model;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/**
 * What scripts/train_digits.py saved. The images come from "Optical Recognition of Handwritten
 * Digits" by E. Alpaydin and C. Kaynak (UCI Machine Learning Repository), by way of scikit-learn.
 */
public final class DigitsData {
  private static final int DARKEST_PIXEL = 16;

  private DigitsData() {}

  /**
   * Digits that the model was not trained on.
   *
   * @param images float32 from 0 to 1, of shape (360, 8, 8, 1)
   * @param labels the digit that each image shows
   * @param kerasOutputs the probabilities that Keras gives, of shape (360, 10)
   */
  public record HeldOut(Tensor images, Tensor labels, Tensor kerasOutputs) {}

  /** The model that Keras trained, with its optimizer. */
  public static Model model(Backend k) {
    return read("digits.keras", file -> Model.load(k, file));
  }

  /** The held-out digits. */
  public static HeldOut heldOut(Backend k) {
    Map<String, Tensor> saved = load(k, "digits-held-out.safetensors");
    try (Tensor pixels = named(saved, "pixels")) {
      return new HeldOut(
          k.divide(pixels, DARKEST_PIXEL), named(saved, "labels"), named(saved, "keras_outputs"));
    }
  }

  /** The digits to train on: 1,437 images, with their labels. */
  public record Training(Tensor images, Tensor labels) {}

  /** Loads the digits to train on. */
  public static Training training(Backend k) {
    Map<String, Tensor> saved = load(k, "digits-training.safetensors");
    try (Tensor pixels = named(saved, "pixels")) {
      return new Training(pixels.div(DARKEST_PIXEL), named(saved, "labels"));
    }
  }

  private static Tensor named(Map<String, Tensor> tensors, String name) {
    Tensor tensor = tensors.get(name);
    if (tensor == null) {
      throw new IllegalArgumentException("no tensor is named " + name);
    }
    return tensor;
  }

  private static Map<String, Tensor> load(Backend k, String resource) {
    return read(resource, file -> TensorFile.loadAll(k, file));
  }

  private interface Loader<T> {
    T load(Path file) throws IOException;
  }

  /** A resource may lie inside a jar, and loading needs a path, hence the copy. */
  private static <T> T read(String resource, Loader<T> loader) {
    try (InputStream bytes =
        Objects.requireNonNull(DigitsData.class.getResourceAsStream(resource), resource)) {
      Path copy = Files.createTempFile("isomer-", resource);
      try {
        Files.write(copy, bytes.readAllBytes());
        return loader.load(copy);
      } finally {
        Files.delete(copy);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
