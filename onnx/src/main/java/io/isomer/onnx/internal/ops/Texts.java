package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** Operators on strings and tokens, which Java computes. */
final class Texts {
  private Texts() {}

  static void addTo(Table t) {
    t.addStructural(
        "StringConcat",
        "X Y",
        c -> {
          Tensor always = c.k.array(true);
          Tensor left = c.k.where(always, c.in(0), c.in(1));
          String[] texts = read(c, left);
          String[] ends = read(c, c.k.where(always, c.in(1), c.in(0)));
          Arrays.setAll(texts, i -> texts[i] + ends[i]);
          return Dims.values(c.k.array(texts, left.shape(), DType.STRING));
        });
    t.addStructural("StringSplit", "X; delimiter maxsplit; 2", Texts::split);
    t.addStructural(
        "StringNormalizer",
        "X; case_change_action=NONE|LOWER|UPPER is_case_sensitive locale stopwords",
        Texts::normalize);
    t.addStructural(
        "TfIdfVectorizer",
        "#X; mode=TF|IDF|TFIDF min_gram_length! max_gram_length! max_skip_count! ngram_counts! ngram_indexes! pool_int64s pool_strings weights",
        Texts::vectorize);
  }

  private static String[] read(Call c, Tensor x) {
    c.requireValues();
    return x.dtype() == DType.STRING
        ? x.toStringArray()
        : x.dtype().isFloat()
            ? Arrays.stream(x.cast(DType.FLOAT64).toDoubleArray())
                .mapToObj(value -> decimal(value, x.dtype()))
                .toArray(String[]::new)
            : Arrays.stream(
                    x.cast(x.dtype() == DType.BOOL ? DType.INT8 : x.dtype()).toBigIntegerArray())
                .map(String::valueOf)
                .toArray(String[]::new);
  }

  private static String decimal(double value, DType dtype) {
    if (!Double.isFinite(value)) {
      return Double.toString(value).replace("Infinity", "INF");
    }
    return new BigDecimal(
            dtype == DType.FLOAT64 ? Double.toString(value) : Float.toString((float) value))
        .stripTrailingZeros()
        .toPlainString();
  }

  static Tensor cast(Call c, Tensor x, DType to) {
    String[] texts = read(c, x);
    Backend k = x.backend();
    if (to == DType.STRING) {
      return k.array(texts, x.shape(), to);
    }
    Stream<String> numbers =
        Arrays.stream(texts)
            .map(
                text ->
                    text.strip()
                        .replaceFirst("(?i)inf(inity)?$", "Infinity")
                        .replaceFirst("(?i)^nan$", "NaN"));
    return (to.isInteger()
            ? k.array(numbers.mapToLong(Long::parseLong).toArray())
            : k.array(numbers.mapToDouble(Double::parseDouble).toArray()))
        .reshape(Dims.of(x))
        .cast(to);
  }

  private static List<@Nullable Value> split(Call c) {
    String delimiter = c.has("delimiter") ? c.text("delimiter") : "";
    int limit = (int) Math.max(-1, Math.min(Integer.MAX_VALUE - 1, c.integer("maxsplit", -1))) + 1;
    List<String[]> rows =
        Arrays.stream(read(c, c.in(0)))
            .map(text -> delimiter.isEmpty() ? text.strip() : text)
            .map(
                text ->
                    text.isEmpty()
                        ? new String[0]
                        : text.split(
                            delimiter.isEmpty() ? "\\s+" : Pattern.quote(delimiter),
                            limit == 0 ? -1 : limit))
            .toList();
    int width = rows.stream().mapToInt(row -> row.length).max().orElse(0);
    String[] all =
        rows.stream()
            .flatMap(row -> IntStream.range(0, width).mapToObj(i -> i < row.length ? row[i] : ""))
            .toArray(String[]::new);
    long[] dims = c.value(0).dims();
    return Dims.values(
        c.k.array(all, Shape.of(Dims.join(dims, new long[] {width})), DType.STRING),
        c.k.array(rows.stream().mapToLong(row -> row.length).toArray()).reshape(dims));
  }

  private static List<@Nullable Value> normalize(Call c) {
    Locale locale =
        Locale.forLanguageTag(
            c.has("locale")
                ? c.text("locale").replaceFirst("\\..*", "").replace('_', '-')
                : "en-US");
    UnaryOperator<String> compared =
        text -> c.flag("is_case_sensitive") ? text : text.toLowerCase(locale);
    Set<String> stopwords =
        c.has("stopwords")
            ? c.texts("stopwords").stream().map(compared).collect(Collectors.toSet())
            : Set.of();
    String[] kept =
        Arrays.stream(read(c, c.in(0)))
            .filter(text -> !stopwords.contains(compared.apply(text)))
            .map(
                text ->
                    c.is("case_change_action", "NONE")
                        ? text
                        : c.is("case_change_action", "LOWER")
                            ? text.toLowerCase(locale)
                            : text.toUpperCase(locale))
            .toArray(String[]::new);
    Tensor words = c.k.array(kept.length == 0 ? new String[] {""} : kept);
    return Dims.values(c.value(0).rank() == 2 ? words.reshape(1, -1) : words);
  }

  private static List<@Nullable Value> vectorize(Call c) {
    List<String> pool =
        c.has("pool_strings")
            ? c.texts("pool_strings")
            : Arrays.stream(c.ints("pool_int64s")).mapToObj(Long::toString).toList();
    long[] starts = c.ints("ngram_counts");
    long[] columns = c.ints("ngram_indexes");
    Map<List<String>, Integer> grams = new HashMap<>();
    for (int n = 1, seen = 0; n <= starts.length; n++) {
      for (int at = (int) starts[n - 1];
          at < (n < starts.length ? starts[n] : pool.size());
          at += n) {
        grams.put(pool.subList(at, at + n), Math.toIntExact(columns[seen++]));
      }
    }
    String[] tokens = read(c, c.in(0));
    int length = (int) c.value(0).dim(-1);
    long[] dims = c.value(0).dims();
    long width = Arrays.stream(columns).max().orElse(-1) + 1;
    dims[dims.length - 1] = width;
    LongStream.Builder found = LongStream.builder();
    for (int n = c.positive("min_gram_length");
        n <= Math.min(starts.length, c.integer("max_gram_length"));
        n++) {
      long mostSkipped = n == 1 ? 0 : Math.min(length, c.integer("max_skip_count"));
      for (int first = 0; first < tokens.length; first++) {
        for (int step = 1;
            step <= mostSkipped + 1 && first % length + (long) (n - 1) * step < length;
            step++) {
          List<String> gram = new ArrayList<>();
          for (int i = 0; i < n; i++) {
            gram.add(tokens[first + i * step]);
          }
          Integer column = grams.get(gram);
          if (column != null) {
            found.add(first / length * width + column);
          }
        }
      }
    }
    Tensor counts =
        c.k
            .bincount(c.k.array(found.build().toArray()), null, Dims.product(dims, 0, dims.length))
            .reshape(dims)
            .cast(DType.FLOAT32);
    counts = c.is("mode", "IDF") ? c.k.minimum(counts, 1) : counts;
    return Dims.values(
        c.has("weights") && !c.is("mode", "TF")
            ? counts.times(c.k.array(c.numbers("weights"), DType.FLOAT32))
            : counts);
  }
}
