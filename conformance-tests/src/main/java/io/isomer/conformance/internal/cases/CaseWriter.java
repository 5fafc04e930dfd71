package io.isomer.conformance.internal.cases;

import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes cases, and the JSON that spells them. */
public final class CaseWriter {
  private CaseWriter() {}

  /** A case that is yet to be recorded. */
  public static Case of(String id, Call call) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("id", id);
    json.putAll(json(call));
    return new Case(id, id, List.of(), Program.of(call), null, json);
  }

  /** A case that asks for gradients, and is yet to be recorded. */
  public static Case of(String id, Call call, Grad grad) {
    Map<String, @Nullable Object> json = of(id, call).json();
    json.put(
        "grad",
        new TreeMap<>(
            Map.of(
                "wrt",
                grad.wrt(),
                "cotangent",
                Objects.requireNonNull(argument(grad.cotangent())))));
    return new Case(id, id, List.of(), new Program(Map.of(), call, List.of(), grad), null, json);
  }

  /**
   * The case with what a backend gave as its expectation. A {@code compare} of its own is kept, and
   * gains no leave that it did not have.
   */
  public static Case recorded(Case source, Expectation expectation) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>(source.json());
    json.put("expect", json(expectation.outcome()));
    json.remove("if_flushed");
    json.remove("recorded_flushing");
    if (json.get("compare") == null && expectation.outcome().returned()) {
      putTolerance(json, expectation.tolerance(), expectation.outcome().tensors().get(0).size());
    }
    if (expectation.ifFlushed() != null) {
      json.put("if_flushed", expectation.ifFlushed().stream().map(CaseWriter::json).toList());
    }
    if (expectation.recordedFlushing()) {
      json.put("recorded_flushing", true);
    }
    return new Case(
        source.id(), source.origin(), source.rules(), source.program(), expectation, json);
  }

  private static void putTolerance(
      Map<String, @Nullable Object> json, Tolerance tolerance, int size) {
    if (tolerance.mode() == Tolerance.Mode.BITS) {
      json.put("compare", "bits");
    } else if (tolerance.isNumeric()) {
      Map<String, Double> widths = new LinkedHashMap<>();
      widths.put("rtol", tolerance.rtol());
      widths.put("atol", tolerance.atol());
      json.put("compare", widths);
    }
    List<Integer> open =
        IntStream.range(0, size)
            .filter(i -> tolerance.extra().applyAsDouble(i) == Tolerance.OPEN)
            .boxed()
            .toList();
    if (!open.isEmpty()) {
      json.put("unspecified", open);
    }
  }

  private static Map<String, Object> json(Call call) {
    Map<String, @Nullable Object> args = new LinkedHashMap<>();
    call.args().forEach((name, value) -> args.put(name, argument(value)));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("op", call.spec().name());
    json.put("args", args);
    return json;
  }

  private static Object json(Outcome outcome) {
    return switch (outcome.kind()) {
      case TENSOR -> TensorJson.write(outcome.tensors().get(0));
      case LIST -> outcome.tensors().stream().map(TensorJson::write).toList();
      case ERROR, UNSUPPORTED, CRASH ->
          Map.of(outcome.kind().name().toLowerCase(Locale.ROOT), outcome.message());
    };
  }

  private static @Nullable Object argument(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(CaseWriter::argument).toList();
    }
    if (value instanceof Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT);
    }
    if (value instanceof Call call) {
      return json(call);
    }
    return value instanceof HostTensor tensor ? TensorJson.write(tensor) : value;
  }
}
