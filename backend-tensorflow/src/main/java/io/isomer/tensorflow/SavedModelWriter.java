package io.isomer.tensorflow;

import io.isomer.Compiled;
import io.isomer.Tensor;
import io.isomer.tensorflow.internal.ModelFolder;
import io.isomer.tensorflow.internal.Signature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Saves a compiled function of any backend as a SavedModel, for TensorFlow Serving, TensorFlow Java
 * or Python. The model has the tag {@code serve} and the signature {@code serving_default}.
 * Immutable: each {@code with} method returns a copy.
 *
 * <pre>{@code
 * SavedModelWriter.of(model, List.of(images)).withAnyBatchSize().write(Path.of("digits/1"));
 * }</pre>
 */
public final class SavedModelWriter {
  private final Compiled function;
  private final List<Tensor> examples;
  private final Signature signature;

  private SavedModelWriter(Compiled function, List<Tensor> examples, Signature signature) {
    this.function = function;
    this.examples = examples;
    this.signature = signature;
  }

  /**
   * A writer for inputs with the dtypes and shapes of these examples, which must stay open until it
   * has written. The function must assign no variable, stay on one device, and use no float8.
   */
  public static SavedModelWriter of(Compiled function, List<Tensor> examples) {
    if (function == null || examples == null || examples.stream().anyMatch(Objects::isNull)) {
      throw new IllegalArgumentException(
          "SavedModelWriter: needs a function and its example inputs");
    }
    return new SavedModelWriter(
        function, List.copyOf(examples), new Signature(List.of(), List.of(), false));
  }

  /** Names the inputs, which are otherwise {@code input_0}, {@code input_1} and so on. */
  public SavedModelWriter withInputNames(String... names) {
    return new SavedModelWriter(
        function,
        examples,
        new Signature(checked(names), signature.outputs(), signature.anyBatch()));
  }

  /** Names the outputs, which are otherwise {@code output_0}, {@code output_1} and so on. */
  public SavedModelWriter withOutputNames(String... names) {
    return new SavedModelWriter(
        function,
        examples,
        new Signature(signature.inputs(), checked(names), signature.anyBatch()));
  }

  /**
   * Leaves the first axis of every input and output open. The model then runs the function on as
   * many rows at a time as the examples have, so {@link #write} throws unless the function passes
   * {@link Compiled#requireIndependentRows}.
   */
  public SavedModelWriter withAnyBatchSize() {
    return new SavedModelWriter(
        function, examples, new Signature(signature.inputs(), signature.outputs(), true));
  }

  private static List<String> checked(String[] names) {
    if (names == null
        || !Stream.of(names).allMatch(name -> name != null && name.matches("[A-Za-z]\\w*"))
        || Stream.of(names).distinct().count() < names.length) {
      throw new IllegalArgumentException(
          "SavedModelWriter: names must differ, start with a letter, and have only ASCII letters, digits and _, not "
              + Arrays.toString(names));
    }
    return List.of(names);
  }

  /**
   * Writes the model, with the current values of the function's variables. It appears whole or not
   * at all.
   *
   * @param folder one that is empty or does not exist yet
   * @throws IllegalArgumentException if the function cannot be saved
   * @throws IOException if the folder holds something, or cannot be written
   */
  public void write(Path folder) throws IOException {
    if (folder == null) {
      throw new IllegalArgumentException("SavedModelWriter: the folder is null");
    }
    ModelFolder.write(function, examples, signature, folder);
  }
}
