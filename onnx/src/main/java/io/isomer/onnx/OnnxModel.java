package io.isomer.onnx;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.keras.Layer;
import io.isomer.keras.Layers;
import io.isomer.onnx.internal.graph.Graph;
import io.isomer.onnx.internal.graph.Names;
import io.isomer.onnx.internal.graph.Programs;
import io.isomer.onnx.internal.ops.Catalog;
import io.isomer.onnx.internal.proto.DataFiles;
import io.isomer.onnx.internal.proto.Message;
import io.isomer.onnx.internal.proto.StoredTensor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * An ONNX model on a backend.
 *
 * <pre>{@code
 * try (OnnxModel model = OnnxModel.load(k, Path.of("classifier.onnx"))) {
 *   Tensor scores = model.predict(Map.of("images", x)).get("scores");
 * }
 * }</pre>
 *
 * <p>It is compiled for each input shape, and never pads or batches its inputs. It belongs to no
 * scope, and its results join the caller's. Thread-safe.
 */
public final class OnnxModel implements AutoCloseable {
  private final Backend backend;
  private final ModelFile file;
  private final Programs programs;
  private final boolean trainable;
  private volatile boolean closed;

  private OnnxModel(Backend backend, ModelFile file, boolean trainable) {
    this.backend = backend;
    this.file = file;
    this.programs = new Programs(backend);
    this.trainable = trainable;
  }

  /**
   * Loads a model whose weights are constants. It does not read its files again.
   *
   * @throws OnnxFileException if it is damaged or no model, or has operators, attributes or types
   *     that are not supported. The message lists them all.
   */
  public static OnnxModel load(Backend k, Path file) throws IOException {
    return new OnnxModel(k, ModelFile.read(k, file, name -> false), false);
  }

  /** Like {@link #load}, but all its {@link #weightNames weights} are {@link #variables}. */
  public static OnnxModel loadTrainable(Backend k, Path file) throws IOException {
    return loadTrainable(k, file, name -> true);
  }

  /**
   * Like {@link #load}, but the {@link #weightNames weights} whose names pass a test are {@link
   * #variables}.
   */
  public static OnnxModel loadTrainable(Backend k, Path file, Predicate<String> trains)
      throws IOException {
    ModelFile read = ModelFile.read(k, file, trains);
    if (read.variables.isEmpty()) {
      read.close();
      throw new IllegalArgumentException(
          file
              + ": none of its "
              + read.weights.size()
              + " float weights was chosen to train; weightNames lists them");
    }
    return new OnnxModel(k, read, true);
  }

  /** Whether a file starts as exporters start an ONNX model. It may yet be damaged. */
  public static boolean isOnnxFile(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      // Its first field is the format's version. A .safetensors file may start so too, but goes on
      // with zeros.
      byte[] start = in.readNBytes(Long.BYTES);
      return start.length == Long.BYTES
          && start[0] == 0x08
          && ByteBuffer.wrap(start).getInt(Integer.BYTES) != 0;
    }
  }

  /**
   * Reads a file that has one TensorProto, such as the {@code input_0.pb} of ONNX's test folders.
   */
  public static Tensor readTensor(Backend k, Path file) throws IOException {
    return ModelFile.explained(
        file,
        "tensor",
        () -> {
          StoredTensor stored =
              new StoredTensor(Message.read(file, Message.Type.TENSOR), new DataFiles(file));
          try (Scope scope = k.scope()) {
            return scope.keep(stored.unpacked(stored.read(k)));
          }
        });
  }

  /**
   * The names of the operators that it can run. One outside the default domain has that as a
   * prefix.
   */
  public static Set<String> operators() {
    return Catalog.TABLE.names();
  }

  /** The backend that has its weights. */
  public Backend backend() {
    return backend;
  }

  /** The inputs that {@link #predict} needs, in the file's order. */
  public List<TensorInfo> inputs() {
    return file.inputs;
  }

  /** Its outputs, in the file's order. */
  public List<TensorInfo> outputs() {
    return file.outputs;
  }

  /**
   * Runs it. Gradients flow through it, to the inputs and the {@link #variables}. It may be part of
   * a function that you compile, unless a shape or a branch in it depends on a tensor's values.
   *
   * @return the outputs, in order. The items of a sequence are "name:0", "name:1" and so on.
   * @throws IllegalArgumentException if an input is missing or unknown, or has the wrong dtype or
   *     shape
   */
  public Map<String, Tensor> predict(Map<String, Tensor> inputs) {
    return programs.outputs(file.fused, ordered(inputs));
  }

  /**
   * The outputs of every node of the main graph, run one by one as the file has them, without
   * fusing or compiling.
   */
  public Map<String, Tensor> nodeOutputs(Map<String, Tensor> inputs) {
    return programs.nodeOutputs(file.graph, ordered(inputs));
  }

  private List<Tensor> ordered(Map<String, Tensor> given) {
    requireOpen();
    List<Tensor> tensors = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    Set<String> unknown = new TreeSet<>(given.keySet());
    for (TensorInfo input : file.inputs) {
      Tensor x = given.get(input.name());
      unknown.remove(input.name());
      if (x == null) {
        problems.add('"' + input.name() + "\" is missing");
      } else if (x.dtype() != input.dtype() || !x.shape().isCompatibleWith(input.shape())) {
        problems.add('"' + input.name() + "\" is " + x.dtype() + x.shape());
      } else {
        tensors.add(x);
      }
    }
    unknown.forEach(name -> problems.add('"' + name + "\" is not one of them"));
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException(
          Names.printable(
              "the model's inputs are "
                  + file.inputs
                  + ", but "
                  + String.join(", and ", problems)));
    }
    return tensors;
  }

  /**
   * The tensors that can train: floats with at least one axis, but for settings such as the
   * statistics of batch normalization, the scales of Resize, and those of quantization.
   */
  public List<String> weightNames() {
    return List.copyOf(file.weights.keySet());
  }

  /**
   * The weights that train, by name. The model closes them.
   *
   * @throws IllegalStateException unless it came from {@link #loadTrainable}
   */
  public Map<String, Variable> variables() {
    if (!trainable) {
      throw new IllegalStateException(
          "the model's weights are constants: load it with loadTrainable");
    }
    return Collections.unmodifiableMap(file.variables);
  }

  /**
   * A Keras layer that runs it, and whose weights are its {@link #variables}, if it has any. The
   * layer takes the inputs in order, and casts them to their dtypes. Keep this model open while it
   * is in use.
   *
   * @param outputs the names of those that the layer gives; all if there are none
   */
  public Layer asLayer(String... outputs) {
    List<String> all = file.outputs.stream().map(TensorInfo::name).toList();
    List<String> names = outputs.length == 0 ? all : List.of(outputs);
    if (!all.containsAll(names)) {
      throw new IllegalArgumentException(
          Names.printable("the model's outputs are " + all + ", not " + names));
    }
    return Layers.wrap(
        "OnnxModel",
        file.variables,
        call -> {
          List<Tensor> given = call.inputs(file.inputs.size(), file.inputs.size());
          Map<String, Tensor> inputs = new HashMap<>();
          file.inputs.forEach(
              input ->
                  inputs.put(
                      input.name(),
                      given.get(inputs.size()).cast(Objects.requireNonNull(input.dtype()))));
          Map<String, Tensor> results = predict(inputs);
          List<Tensor> chosen =
              names.stream()
                  .map(
                      name ->
                          Objects.requireNonNull(
                              results.get(name), "a sequence cannot be a layer's output"))
                  .toList();
          call.alsoReturn(chosen.subList(1, chosen.size()));
          return chosen.get(0);
        });
  }

  /**
   * Saves the file that was loaded, with the present weights, atomically. Past 2 GiB the weights go
   * into a file beside it, whose name starts with its own.
   */
  public void save(Path path) throws IOException {
    save(path, Message.MAX_BYTES);
  }

  void save(Path path, long maxBytes) throws IOException {
    requireOpen();
    ModelWriter.save(backend, file, path, maxBytes);
  }

  /** Its inputs, its outputs, the number of nodes of each operator, and the size of its tensors. */
  public String summaryText() {
    StringBuilder text = new StringBuilder();
    file.inputs.forEach(input -> text.append("input ").append(input).append('\n'));
    file.outputs.forEach(output -> text.append("output ").append(output).append('\n'));
    text.append("nodes: ")
        .append(counts(file.graph))
        .append("\nwhen fused: ")
        .append(counts(file.fused));
    List<StoredTensor> tensors =
        file.constants.values().stream().map(constant -> constant.stored).toList();
    return text
        + String.format(
            Locale.ROOT,
            "%n%,d tensors with %,d elements, %.1f MiB%n",
            tensors.size(),
            tensors.stream().mapToLong(each -> each.type.size()).sum(),
            tensors.stream().mapToDouble(each -> (double) each.byteSize()).sum() / (1 << 20));
  }

  private static String counts(Graph graph) {
    return graph
        .allNodes()
        .collect(
            Collectors.groupingBy(node -> node.operator.name, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(count -> count.getValue() + " " + count.getKey())
        .collect(Collectors.joining(", "));
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the ONNX model is closed");
    }
  }

  /** Frees its weights and its programs. Closing twice is harmless. */
  @Override
  public void close() {
    closed = true;
    programs.close();
    file.close();
  }
}
