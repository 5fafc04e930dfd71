package io.isomer.onnx;

import com.google.protobuf.InvalidProtocolBufferException;
import io.isomer.Backend;
import io.isomer.Variable;
import io.isomer.keras.Model;
import io.isomer.onnx.internal.graph.Constant;
import io.isomer.onnx.internal.graph.Edge;
import io.isomer.onnx.internal.graph.Graph;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Names;
import io.isomer.onnx.internal.ops.Fusions;
import io.isomer.onnx.internal.proto.Message;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A file as it was read: its messages, its tensors on a backend, and its graph. */
final class ModelFile implements AutoCloseable {
  private static final int MAX_PROBLEMS = 50;
  private static final int MAX_SUBJECTS = 5;

  final Message message;
  final Map<Message, Constant> constants;

  /** As the file has it. */
  final Graph graph;

  final Graph fused;
  final List<TensorInfo> inputs;
  final List<TensorInfo> outputs;

  /** What may train, by name. */
  final Map<String, Constant> weights = new LinkedHashMap<>();

  final Map<String, Variable> variables = new LinkedHashMap<>();

  private ModelFile(Backend k, Path file, Predicate<String> trains) throws IOException {
    message = Message.read(file, Message.Type.MODEL);
    if (!message.has(7) || !message.has(1)) {
      throw new InvalidProtocolBufferException("it has no graph");
    }
    GraphReader reader = new GraphReader(message, file);
    constants = reader.constants;
    graph = reader.read();
    Set<String> fed = graph.inputs.stream().map(edge -> edge.name).collect(Collectors.toSet());
    inputs =
        message.message(7).messages(11).stream()
            .filter(input -> fed.contains(input.text(1)))
            .map(TensorInfo::of)
            .toList();
    outputs = message.message(7).messages(12).stream().map(TensorInfo::of).toList();
    inputs.stream()
        .filter(input -> input.dtype() == null)
        .forEach(
            input -> reader.report("only tensors can be inputs", "input \"" + input.name() + '"'));
    if (!reader.problems.isEmpty()) {
      throw new IllegalArgumentException(described(reader.problems));
    }
    findWeights(reader.constantEdges);
    List<String> chosen = weights.keySet().stream().filter(trains).toList();
    chosen.forEach(name -> Objects.requireNonNull(weights.get(name)).train());
    requireGradients(reader.constantEdges.keySet());
    fused = Fusions.apply(graph);
    chooseLayouts();
    try {
      for (Constant constant : constants.values()) {
        constant.load(k);
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    chosen.forEach(
        name -> variables.put(name, Objects.requireNonNull(weights.get(name)).variable()));
  }

  interface Reading<T> {
    T get() throws IOException;
  }

  static ModelFile read(Backend k, Path file, Predicate<String> trains) throws IOException {
    return explained(file, "model", () -> new ModelFile(k, file, trains));
  }

  /** Gives what goes wrong with a file the file's name. */
  static <T> T explained(Path file, String what, Reading<T> reading) throws IOException {
    if (Files.isDirectory(file)) {
      throw new OnnxFileException(file, "it is a folder; name the file in it", null);
    }
    try {
      return reading.get();
    } catch (InvalidProtocolBufferException | UncheckedIOException e) {
      throw new OnnxFileException(
          file,
          Model.isKerasFile(file)
              ? "it is no ONNX " + what + ", but may be Keras's: open that with Model.load"
              : "it is no ONNX "
                  + what
                  + ", or is damaged or truncated"
                  + (isPointer(file) ? ". It is a Git LFS pointer: run git lfs pull" : ""),
          e);
    } catch (IllegalArgumentException | GraphReader.TooLarge | ArithmeticException e) {
      throw new OnnxFileException(file, String.valueOf(e.getMessage()), e);
    }
  }

  private static boolean isPointer(Path file) throws IOException {
    byte[] start = "version https://git-lfs".getBytes(StandardCharsets.US_ASCII);
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(start, in.readNBytes(start.length));
    }
  }

  private static String described(Map<String, List<String>> problems) {
    return "it cannot be loaded:"
        + problems.entrySet().stream()
            .limit(MAX_PROBLEMS)
            .map(
                problem ->
                    "\n  "
                        + Names.printable(
                            problem.getKey()
                                + " ("
                                + problem.getValue().stream()
                                    .limit(MAX_SUBJECTS)
                                    .collect(Collectors.joining(", "))
                                + andMore(problem.getValue().size() - MAX_SUBJECTS)
                                + ")"))
            .collect(Collectors.joining())
        + andMore(problems.size() - MAX_PROBLEMS);
  }

  private static String andMore(int count) {
    return count > 0 ? " and " + count + " more" : "";
  }

  /**
   * Floats with at least one axis that no node takes as a setting, as Resize does its scales. A
   * Constant node needs more than one element.
   */
  private void findWeights(Map<Edge, Boolean> candidates) {
    Set<Edge> read = new HashSet<>();
    Set<Edge> settings = new HashSet<>();
    Map<Edge, Edge> aliases = new HashMap<>();
    graph
        .allNodes()
        .forEach(
            node -> {
              for (int i = 0; i < node.inputs.size(); i++) {
                Edge edge = node.inputs.get(i);
                if (edge != null && !node.operator.name.matches("Shape|Size")) {
                  Edge source = aliases.getOrDefault(edge, edge);
                  (node.operator.isSetting(i) ? settings : read).add(source);
                  if (node.operator.name.matches("Identity|Cast")) {
                    node.writes().forEach(copy -> aliases.put(copy, source));
                  }
                }
              }
            });
    Set<Constant> seen = new HashSet<>();
    candidates.forEach(
        (edge, isInitializer) -> {
          Constant constant = Objects.requireNonNull(edge.constant);
          TensorType type = constant.stored.type;
          if (read.contains(edge)
              && !settings.contains(edge)
              && type.dtype().isFloat()
              && !type.dtype().isFloat8()
              && type.rank() > 0
              && type.size() > (isInitializer ? 0 : 1)
              && seen.add(constant)) {
            // Two branches may use one name.
            weights.put(
                weights.containsKey(edge.name) ? edge.name + "@" + weights.size() : edge.name,
                constant);
          }
        });
  }

  /** A weight before a quantizer would get only a part of its gradient, or none. */
  private void requireGradients(Set<Edge> constantEdges) {
    Map<Edge, String> sources = new HashMap<>();
    constantEdges.stream()
        .filter(edge -> Objects.requireNonNull(edge.constant).trains())
        .forEach(edge -> sources.put(edge, edge.name));
    graph
        .allNodes()
        .filter(node -> !node.operator.name.matches("Shape|Size"))
        .forEach(
            node ->
                node.reads.stream()
                    .map(sources::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(
                        weight -> {
                          if (node.operator.name.matches(".*(QuantizeLinear|DynamicQuantize).*")) {
                            throw new IllegalArgumentException(
                                weight
                                    + " cannot train, since no gradient passes "
                                    + node
                                    + ": train the float model, or only weights after that");
                          }
                          node.writes().forEach(edge -> sources.put(edge, weight));
                        }));
  }

  /** A weight is held as the last node that transposes it wants it. */
  private void chooseLayouts() {
    fused
        .allNodes()
        .forEach(
            node -> {
              String type = node.operator.name;
              Edge edge =
                  node.input(type.equals("Transpose") ? 0 : type.equals("QLinearConv") ? 3 : 1);
              Constant constant = edge == null ? null : edge.constant;
              long[] order = node.fixedInts("perm");
              if (constant != null
                  && type.matches("Conv|FusedConv|ConvTranspose|ConvInteger|QLinearConv")) {
                constant.prefer(Layout.kernel(constant.stored.type.rank()));
              } else if (constant != null
                  && (type.matches("Gemm|FusedGemm")
                      ? Arrays.equals(node.fixedInts("transB"), new long[] {1})
                      : type.equals("Transpose")
                          && (order == null || Arrays.equals(order, new long[] {1, 0})))) {
                constant.prefer(Layout.of(1, 0));
              }
            });
  }

  @Override
  public void close() {
    constants.values().forEach(Constant::close);
  }
}
