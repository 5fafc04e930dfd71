package io.isomer.keras;

import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.files.internal.PendingFile;
import io.isomer.keras.internal.Hdf5;
import io.isomer.keras.internal.Json;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.layers.Catalog;
import io.isomer.keras.internal.rules.Activations;
import io.isomer.keras.internal.rules.Updates;
import io.jhdf.exceptions.HdfException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Saves models and weights in Keras 3's formats. */
final class ModelWriter {
  /** The version whose layout is written. */
  private static final String KERAS_VERSION = "3.15.1";

  private final Map<Layer, Map<String, @Nullable Object>> written = new HashMap<>();
  private final boolean onlyForIsomer;
  private long ids;

  /** Inside a frozen model from Keras 2 nothing trains, but Keras 3 asks each layer. */
  private boolean frozen;

  private ModelWriter(boolean onlyForIsomer) {
    this.onlyForIsomer = onlyForIsomer;
  }

  static void save(Model model, Path file) throws IOException {
    requireName(file, ".keras");
    write(
        model,
        file,
        (weights, out) -> {
          // After the weights, since reading the optimizer's state completes its config.
          byte[] config = Json.write(config(model, false)).getBytes(StandardCharsets.UTF_8);
          byte[] metadata =
              Json.write(Map.of("keras_version", KERAS_VERSION)).getBytes(StandardCharsets.UTF_8);
          try (ZipOutputStream zip = new ZipOutputStream(out)) {
            store(zip, "metadata.json", () -> new ByteArrayInputStream(metadata));
            store(zip, "config.json", () -> new ByteArrayInputStream(config));
            store(zip, "model.weights.h5", () -> Files.newInputStream(weights));
          }
        });
  }

  static void saveWeights(Model model, Path file) throws IOException {
    requireName(file, ".weights.h5");
    write(model, file, Files::copy);
  }

  private static void requireName(Path file, String end) {
    if (!file.toString().endsWith(end)) {
      throw new IllegalArgumentException(
          file + ": the name must end in " + end + ", or Keras will not load it");
    }
  }

  private interface Packing {
    void pack(Path weights, OutputStream out) throws IOException;
  }

  private static void write(Model model, Path file, Packing packing) throws IOException {
    Path weights = Files.createTempFile("isomer-", ".h5");
    Scope scope = model.backend.scope();
    try (scope;
        PendingFile pending = PendingFile.create(file)) {
      Hdf5.write(weights, tensors(model));
      try (OutputStream out = PendingFile.streamTo(pending.channel())) {
        packing.pack(weights, out);
      }
      pending.commit();
    } catch (IOException | HdfException e) {
      String cause =
          e instanceof NoSuchFileException
              ? "its folder does not exist"
              : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw new IOException(file + ": cannot save: " + cause, e);
    } finally {
      Files.deleteIfExists(weights);
    }
  }

  private interface Source {
    InputStream open() throws IOException;
  }

  /** Uncompressed, as Keras does, which needs the size and the checksum first. */
  private static void store(ZipOutputStream zip, String name, Source source) throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    try (CheckedInputStream bytes = new CheckedInputStream(source.open(), new CRC32())) {
      entry.setSize(bytes.transferTo(OutputStream.nullOutputStream()));
      entry.setCrc(bytes.getChecksum().getValue());
    }
    zip.putNextEntry(entry);
    try (InputStream bytes = source.open()) {
      bytes.transferTo(zip);
    }
  }

  private static Map<String, Tensor> tensors(Model model) {
    Map<String, Tensor> tensors = new LinkedHashMap<>();
    WeightFiles.paths(model).forEach((path, weight) -> tensors.put(path, weight.value()));
    List<Tensor> state = new ArrayList<>();
    List<Tensor> inner = new ArrayList<>();
    if (model.isCompiled()) {
      try {
        Map<String, Variable> variables =
            model.optimizer().variables(model.backend, model.trainableWeights());
        boolean scaled =
            variables.keySet().stream().anyMatch(key -> key.startsWith(Updates.SCALING));
        variables.forEach(
            (key, variable) -> {
              state.add(variable.value());
              // Keras saves the state of an optimizer that it wraps twice.
              if (scaled && !key.startsWith(Updates.SCALING)) {
                inner.add(variable.value());
              }
            });
      } catch (IllegalArgumentException unknown) {
        // What cannot be used here is passed on as it came, if Keras 3 may know it.
        Stream.ofNullable(model.optimizer().saved())
            .filter(saved -> !saved.keras2())
            .flatMap(saved -> saved.values().stream())
            .forEach(stored -> state.add(stored.read(model.backend)));
      }
    }
    IntStream.range(0, state.size()).forEach(i -> tensors.put("optimizer/vars/" + i, state.get(i)));
    IntStream.range(0, inner.size()).forEach(i -> tensors.put(SavedState.INNER + i, inner.get(i)));
    return tensors;
  }

  static Map<String, @Nullable Object> config(Model model, boolean onlyForIsomer) {
    Map<String, @Nullable Object> json = new ModelWriter(onlyForIsomer).layer(model);
    if (model.isCompiled()) {
      json.put(
          "compile_config", Serialized.json(CompileConfig.write(model.trainer()), leaf -> leaf));
    }
    return json;
  }

  /** Keras 2 allowed a slash. */
  private String name(Layer layer) {
    return onlyForIsomer ? layer.name() : layer.name().replace('/', '_');
  }

  private Map<String, @Nullable Object> layer(Layer layer) {
    Config config = layer.given().with("name", name(layer)).without(Catalog.KERAS_2);
    if (frozen && !layer.weights().isEmpty()) {
      config = config.with("trainable", false);
    }
    if (layer.is("Rescaling")) {
      // Keras has a default for it, but not when it loads.
      config = config.with("offset", layer.config().get("offset"));
    }
    if (config.module().equals(Table.WRAPPED)) {
      throw new IllegalStateException(
          layer
              + " is no layer of Keras's, so its model cannot be saved or sent whole; use saveWeights");
    }
    if (!onlyForIsomer) {
      requireKeras3(layer);
    }
    Map<String, @Nullable Object> json =
        Serialized.object(config, leaf -> leaf instanceof Layer inner ? layer(inner) : leaf);
    if (layer.isFromKeras2()) {
      json.put(Catalog.KERAS_2, true);
    }
    if (layer instanceof Model model) {
      Map<String, @Nullable Object> options = Trees.object(json.get("config"));
      boolean outside = frozen;
      frozen |= model.isFromKeras2() && !model.trainable() && !onlyForIsomer;
      options.putAll(model.className().equals("Sequential") ? chain(model) : graph(model.graph));
      frozen = outside;
      json.put("config", options);
    }
    Map<String, @Nullable Object> earlier = written.putIfAbsent(layer, json);
    if (earlier != null) {
      json.put("shared_object_id", earlier.computeIfAbsent("shared_object_id", key -> ++ids));
    }
    return json;
  }

  private static void requireKeras3(Layer layer) {
    String advice =
        ", which Keras 3 cannot express; use saveWeights, and loadWeights on the original";
    if (layer.config().options().containsValue(Activations.OLD_HARD_SIGMOID)) {
      throw new IllegalStateException(layer + " has Keras 2's hard_sigmoid" + advice);
    }
    for (Node node : layer instanceof Model model ? model.graph.nodes : List.<Node>of()) {
      if (node.needsKeras2) {
        throw new IllegalStateException(node.layer + " treats masks as Keras 2 does" + advice);
      }
    }
  }

  private Map<String, @Nullable Object> chain(Model model) {
    return Trees.of("layers", model.inside().values().stream().map(this::layer).toList());
  }

  private Map<String, @Nullable Object> graph(Graph graph) {
    Map<Layer, List<Node>> calls =
        graph.nodes.stream().collect(Collectors.groupingBy(node -> node.layer));
    BiFunction<KerasTensor, Boolean, List<Object>> history =
        (x, isEnd) -> {
          int call = calls.getOrDefault(x.layer(), List.of()).indexOf(x.node);
          return List.of(
              name(x.layer()),
              isEnd && x.layer() instanceof Model && x.layer().className().equals("Functional")
                  ? call + 1
                  : call,
              x.index);
        };
    UnaryOperator<Object> tensor =
        leaf ->
            leaf instanceof KerasTensor x
                ? Serialized.object(
                    Config.of(Serialized.TENSOR)
                        .with("shape", x.shape())
                        .with("dtype", x.dtype())
                        .with("keras_history", history.apply(x, false)),
                    same -> same)
                : leaf;
    List<Object> layers = new ArrayList<>();
    for (Layer layer : graph.layers) {
      Map<String, @Nullable Object> json = layer(layer);
      json.put("name", name(layer));
      json.put(
          "inbound_nodes",
          calls.getOrDefault(layer, List.of()).stream()
              .filter(node -> !node.isInput())
              .map(
                  node ->
                      Serialized.json(
                          Trees.of("args", node.arguments, "kwargs", node.keywords), tensor))
              .toList());
      layers.add(json);
    }
    Function<Object, @Nullable Object> end = leaf -> history.apply((KerasTensor) leaf, true);
    return Trees.of(
        "layers",
        layers,
        "input_layers",
        Trees.map(graph.inputTree, end),
        "output_layers",
        Trees.map(graph.outputTree, end));
  }
}
