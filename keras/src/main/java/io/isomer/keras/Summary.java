package io.isomer.keras;

import io.isomer.keras.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table of a model's layers. */
final class Summary {
  private Summary() {}

  static String of(Model model) {
    boolean chain = model.className().equals("Sequential");
    Map<Layer, List<Node>> calls =
        model.graph.nodes.stream().collect(Collectors.groupingBy(node -> node.layer));
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Layer (type)", "Output Shape", "Param #", chain ? "" : "Connected to"));
    for (Layer layer : chain ? model.layers() : model.graph.layers) {
      List<Node> nodes = calls.getOrDefault(layer, List.of());
      rows.add(
          List.of(
              layer.toString(),
              list(
                  nodes.stream()
                      .flatMap(node -> node.outputs.stream())
                      .map(x -> KerasTensor.describe(x.shape()))),
              count(layer.countParams()),
              chain
                  ? ""
                  : list(
                      nodes.stream()
                          .flatMap(node -> node.inputs.stream())
                          .map(x -> x.layer().name()))));
    }
    IntUnaryOperator width =
        column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    String format =
        "%-"
            + width.applyAsInt(0)
            + "s   %-"
            + width.applyAsInt(1)
            + "s   %"
            + width.applyAsInt(2)
            + "s   %s";
    List<String> lines =
        new ArrayList<>(
            rows.stream()
                .map(row -> String.format(format, row.toArray()).stripTrailing())
                .toList());
    String rule = "-".repeat(lines.get(0).length());
    lines.add(1, rule);
    lines.add(0, "Model: \"" + Names.printable(model.name()) + '"');
    List<Weight> frozen = new ArrayList<>(model.weights());
    frozen.removeAll(Set.copyOf(model.trainableWeights()));
    lines.addAll(
        List.of(
            rule,
            total("Total", model.weights()),
            total("Trainable", model.trainableWeights()),
            total("Non-trainable", frozen)));
    return String.join(System.lineSeparator(), lines) + System.lineSeparator();
  }

  private static String list(Stream<String> items) {
    return Names.printable(items.distinct().collect(Collectors.joining(", ")));
  }

  private static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  private static String total(String which, List<Weight> weights) {
    double kib = weights.stream().mapToLong(weight -> weight.type.byteSize()).sum() / 1024.0;
    return String.format(
        Locale.ROOT,
        "%s params: %s (%.2f %s)",
        which,
        count(weights.stream().mapToLong(weight -> weight.type.size()).sum()),
        kib < 1024 ? kib : kib / 1024,
        kib < 1024 ? "KiB" : "MiB");
  }
}
