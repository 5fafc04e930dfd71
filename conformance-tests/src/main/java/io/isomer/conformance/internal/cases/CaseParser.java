package io.isomer.conformance.internal.cases;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.conformance.internal.data.Tolerance;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.ops.Parameter;
import io.isomer.files.TensorFile;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the JSON of one line into a case. A fault is an {@link IllegalArgumentException}. */
final class CaseParser {
  private static final List<String> KEYS =
      List.of(
          "id",
          "op",
          "args",
          "let",
          "expect",
          "compare",
          "rule",
          "unspecified",
          "if_flushed",
          "recorded_flushing",
          "recorded_in");
  private static final List<String> CALL_KEYS = List.of("op", "args");
  private static final List<String> FILE_KEYS = List.of("file", "name");
  private static final List<String> ARGUMENT_KEYS =
      List.of("dtype", "shape", "hex", "values", "file", "name", "op", "args", "ref", "item");
  private static final List<String> EXPECT_KEYS =
      List.of("dtype", "shape", "hex", "values", "file", "name", "error", "unsupported", "crash");

  private final JsonObject root;
  private final Path folder;
  private final Map<String, Call> lets = new LinkedHashMap<>();

  private final List<Path> files = new ArrayList<>();

  private CaseParser(JsonObject root, Path folder) {
    this.root = root;
    this.folder = folder;
  }

  static Case parse(@Nullable Object json, String origin, Path folder, boolean needsExpect) {

    return new CaseParser(JsonObject.of("the case", json), folder).parse(origin, needsExpect);
  }

  private Case parse(String origin, boolean needsExpect) {
    refuseMisspeltKeys();
    String id = root.get("id") instanceof Number number ? number.toString() : root.text("id");
    for (Object item : root.has("let") ? root.list("let") : List.of()) {
      JsonObject let = JsonObject.of("a let", item).only(List.of("name", "op", "args"));
      if (lets.put(let.text("name"), call(let)) != null) {
        throw new IllegalArgumentException(
            "let " + Text.quoted(let.text("name")) + " is named twice");
      }
    }
    Call call = call(root);
    Grad grad = grad(call);
    if (needsExpect && !root.has("expect")) {
      throw new IllegalArgumentException("the case has no \"expect\"; isomer record fills it in");
    }
    Tolerance tolerance = tolerance();
    Expectation expectation = needsExpect ? expectation(tolerance) : null;
    return new Case(
        id,
        origin,
        rules(),
        new Program(lets, call, List.copyOf(files), grad),
        expectation,
        root.fields());
  }

  /** Keys of the user's own are kept, but one that resembles a key of ours is taken as a slip. */
  private void refuseMisspeltKeys() {
    for (String key : root.fields().keySet()) {
      for (String valid : KEYS.contains(key) ? List.<String>of() : KEYS) {
        boolean near =
            Text.distance(key, valid) <= (valid.length() <= 4 ? 1 : 2)
                || (valid.length() > 4 && key.regionMatches(true, 0, valid, 0, 5));
        if (near && !root.fields().containsKey(valid) && !valid.startsWith("recorded")) {
          throw new IllegalArgumentException(Text.unknown("key", key, List.of(valid)));
        }
      }
    }
  }

  /**
   * Older files may have a key of this name that is their user's own, and has no wrt or cotangent.
   */
  private @Nullable Grad grad(Call call) {
    for (Map.Entry<String, @Nullable Object> field : root.fields().entrySet()) {
      if (field.getValue() instanceof Map<?, ?> keys
          && keys.containsKey("wrt")
          && keys.containsKey("cotangent")
          && !root.has("grad")) {
        throw new IllegalArgumentException(Text.unknown("key", field.getKey(), List.of("grad")));
      }
    }
    if (!(root.fields().get("grad") instanceof Map<?, ?> keys
        && (keys.containsKey("wrt") || keys.containsKey("cotangent")))) {
      return null;
    }
    JsonObject json = JsonObject.of("\"grad\"", keys).only(List.of("wrt", "cotangent"));
    List<String> wrt =
        json.get("wrt") instanceof String one
            ? List.of(one)
            : json.list("wrt").stream().map(String::valueOf).toList();
    List<String> inputs =
        Stream.concat(
                lets.keySet().stream(),
                call.args().keySet().stream()
                    .filter(
                        name ->
                            call.spec().parameter(name).kind() == Parameter.Kind.DATA
                                && call.args().get(name) != null))
            .toList();
    if (wrt.isEmpty() || inputs.isEmpty()) {
      throw new IllegalArgumentException("\"wrt\" must name at least one let or tensor argument");
    }
    for (String name : wrt) {
      if (!inputs.contains(name)) {
        throw new IllegalArgumentException(
            Text.unknown("input", name, inputs)
                + " (a tensor in a list gets its name from a let of array)");
      }
    }
    return new Grad(wrt, Objects.requireNonNull(argument("cotangent", json.get("cotangent"))));
  }

  private List<String> rules() {
    Object rule = root.has("rule") ? root.get("rule") : List.of();
    return (rule instanceof List<?> list ? list : List.of(rule))
        .stream().map(String::valueOf).toList();
  }

  private boolean expectsResult() {
    return root.has("expect")
        && !(root.get("expect") instanceof Map<?, ?> keys && keys.containsKey("error"));
  }

  private Call call(JsonObject json) {
    OpSpec spec = Operations.named(json.text("op"));
    Map<String, @Nullable Object> args = new LinkedHashMap<>();
    JsonObject.of("\"args\"", json.get("args"))
        .fields()
        .forEach(
            (name, written) -> {
              Parameter parameter = spec.parameter(name);
              Object value = parameter.isData() ? argument(name, written) : written;
              // An unknown option is a slip in a case that expects a result, and else the call's to
              // refuse.
              boolean deferred =
                  value instanceof Call
                      || value instanceof Call.Ref
                      || (parameter.isChoice() && value instanceof String && !expectsResult());
              args.put(name, deferred ? value : parameter.read(value));
            });
    for (Parameter parameter : spec.parameters()) {
      if (parameter.required() && !args.containsKey(parameter.name())) {
        throw new IllegalArgumentException(
            spec.name() + " needs the argument \"" + parameter.name() + "\"");
      }
    }
    return new Call(spec, args);
  }

  private @Nullable Object argument(String name, @Nullable Object value) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : list) {
        items.add(argument(name, item));
      }
      return items;
    }
    if (!(value instanceof Map)) {
      return value;
    }
    JsonObject json = JsonObject.of("argument \"" + name + "\"", value).only(ARGUMENT_KEYS);
    if (json.has("op") || json.has("args")) {
      return call(json.only(CALL_KEYS));
    }
    if (json.has("ref")) {
      String target = json.only(List.of("ref", "item")).text("ref");
      if (!lets.containsKey(target)) {
        throw new IllegalArgumentException(
            lets.isEmpty()
                ? "no earlier let is named " + Text.quoted(target)
                : Text.unknown("let", target, lets.keySet()));
      }
      return new Call.Ref(
          target, json.has("item") ? json.typed("item", Integer.class, "a whole number") : null);
    }
    return json.has("file") ? file(json) : TensorJson.read(json);
  }

  private Call.FileTensor file(JsonObject json) {
    String written = json.only(FILE_KEYS).text("file");
    Path path = folder.resolve(written);
    if (!Files.exists(path)
        && root.has("recorded_in")
        && Files.exists(Path.of(root.text("recorded_in")).resolve(written))) {
      path = Path.of(root.text("recorded_in")).resolve(written);
    }
    if (!Files.isRegularFile(path)) {
      throw new IllegalArgumentException(path + ": no such file");
    }
    if (!Path.of(written).isAbsolute() && path.equals(folder.resolve(written))) {
      // A recording is often saved elsewhere than its source, and must still find its tensors.
      root.fields().put("recorded_in", folder.toString());
    }
    files.add(path);
    return new Call.FileTensor(path, json.has("name") ? json.text("name") : null);
  }

  private Tolerance tolerance() {
    if (!root.has("compare")) {
      return Tolerance.EXACT;
    }
    if (root.get("compare") instanceof String word) {
      if (!word.equalsIgnoreCase("bits")) {
        throw new IllegalArgumentException(Text.unknown("compare", word, List.of("bits")));
      }
      return Tolerance.BITS;
    }
    JsonObject json =
        JsonObject.of("\"compare\"", root.get("compare")).only(List.of("rtol", "atol"));
    return Tolerance.within(width(json, "rtol"), width(json, "atol"));
  }

  private static double width(JsonObject json, String key) {
    double width = json.has(key) ? json.typed(key, Number.class, "a number").doubleValue() : 0;
    if (!(width >= 0) || Double.isInfinite(width)) {
      throw new IllegalArgumentException(
          "\"" + key + "\" must be finite and not negative, but is " + width);
    }
    return width;
  }

  private Expectation expectation(Tolerance tolerance) {
    Outcome expected = outcome(root.get("expect"));
    List<Outcome> ifFlushed =
        root.has("if_flushed")
            ? root.list("if_flushed").stream().map(this::outcome).toList()
            : null;
    if (ifFlushed != null && !ifFlushed.stream().allMatch(expected::hasFormOf)) {
      throw new IllegalArgumentException(
          "each of \"if_flushed\" must have the dtype and shape of \"expect\"");
    }
    boolean recordedFlushing =
        root.has("recorded_flushing")
            && root.typed("recorded_flushing", Boolean.class, "true or false");
    if (!root.has("unspecified")) {
      return new Expectation(expected, tolerance, ifFlushed, recordedFlushing);
    }
    long[] open = root.counts("unspecified");
    Arrays.sort(open);
    return new Expectation(
        expected,
        tolerance.plus(i -> Arrays.binarySearch(open, i) >= 0 ? Tolerance.OPEN : 0),
        ifFlushed,
        recordedFlushing);
  }

  private Outcome outcome(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return new Outcome(
          Outcome.Kind.LIST,
          list.stream().map(item -> expected(JsonObject.of("each of \"expect\"", item))).toList(),
          "");
    }
    JsonObject json = JsonObject.of("\"expect\"", value).only(EXPECT_KEYS);
    for (Outcome.Kind kind :
        List.of(Outcome.Kind.ERROR, Outcome.Kind.UNSUPPORTED, Outcome.Kind.CRASH)) {
      String key = kind.name().toLowerCase(Locale.ROOT);
      if (json.fields().containsKey(key)) {
        return Outcome.failed(kind, String.valueOf(json.only(List.of(key)).fields().get(key)));
      }
    }
    return new Outcome(Outcome.Kind.TENSOR, List.of(expected(json)), "");
  }

  /** An expected tensor never passes through the backend under test, even when it is in a file. */
  private HostTensor expected(JsonObject json) {
    if (!json.has("file")) {
      return TensorJson.read(json);
    }
    Call.FileTensor source = file(json);
    try (TensorFile file = TensorFile.open(source.path())) {
      if (source.name() == null && file.names().size() != 1) {
        throw new IllegalArgumentException(
            source.path() + " holds " + file.names().size() + " tensors; give a \"name\"");
      }
      String name = source.name() == null ? file.names().get(0) : source.name();
      TensorType type = TensorType.of(file.dtype(name), file.shape(name).asArray());
      if (type.dtype() == DType.STRING || type.byteSize() >= Integer.MAX_VALUE - 8) {
        throw new IllegalArgumentException(
            source.path()
                + ": an expected tensor in a file must be numeric and below 2 GiB, but this is "
                + type);
      }
      try (InputStream bytes = file.openBytes(name)) {
        return HostTensor.ofBytes(type, bytes.readNBytes((int) type.byteSize()));
      }
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
