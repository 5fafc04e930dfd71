package io.isomer.conformance.internal.ops;

import io.isomer.conformance.internal.data.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The table of operations. The case reader, the recorder, the fuzzer and the docs all read it. */
public final class Operations {
  private static final Map<String, OpSpec> TABLE = new LinkedHashMap<>();

  static {
    for (Family rows :
        List.of(
            new CreationFamily(),
            new ElementwiseFamily(),
            new ReductionFamily(),
            new LayoutFamily(),
            new IndexingFamily(),
            new ScatterFamily(),
            new LayerFamily(),
            new FunctionFamily(),
            new ActivationFamily(),
            new StatisticsFamily(),
            new SearchFamily(),
            new ArrangingFamily(),
            new SequenceFamily(),
            new ProductFamily(),
            new NetworkFamily(),
            new LinalgFamily(),
            new ImageFamily(),
            new RandomFamily())) {
      rows.specs.forEach(spec -> TABLE.put(spec.name(), spec));
    }
  }

  private Operations() {}

  public static List<OpSpec> all() {
    return List.copyOf(TABLE.values());
  }

  public static List<String> names() {
    return List.copyOf(TABLE.keySet());
  }

  /** The operation of this name; a misspelt one is refused with the nearest. */
  public static OpSpec named(String name) {
    OpSpec spec = TABLE.get(name);
    if (spec == null) {
      throw new IllegalArgumentException(Text.unknown("operation", name, TABLE.keySet()));
    }
    return spec;
  }
}
