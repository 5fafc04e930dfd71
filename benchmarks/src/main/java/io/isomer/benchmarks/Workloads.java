package io.isomer.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Seven whole models, written once for every JVM library. time_models.py has the same. */
final class Workloads<T> {
  static final List<String> NAMES =
      List.of(
          "decode-small",
          "decode-15m",
          "encode-minilm",
          "chain",
          "train-mlp",
          "train-conv",
          "train-transformer");

  static final String SERVING = "serving";
  static final int REQUESTS = 600;

  /** The tokens that a decoder remembers. */
  private static final int PLACES = 256;

  private static final int WEIGHTS_OF_A_LAYER = 8;
  private static final int CLASSES = 10;

  private final ModelLibrary<T> k;
  private int drawn;

  /** A loss and the weights that it starts from. */
  record Loss<T>(Function<List<T>, T> function, List<T> weights) {}

  Workloads(ModelLibrary<T> library) {
    this.k = library;
  }

  Supplier<float[]> runner(String name) {
    return switch (name) {
      case "decode-small" -> decoder(5, 64, 172, 8, 512);
      case "decode-15m" -> decoder(6, 288, 1152, 6, 16000);
      case "encode-minilm" -> {
        List<T> weights = layers(6, 384, 1536);
        yield k.runner(
            in -> List.of(encoded(in.get(0), weights, 12)), List.of(noise(1, 4, 128, 384)));
      }
      case "chain" ->
          k.runner(
              in -> List.of(k.gelu(k.plus(k.times(k.tanh(in.get(0)), 1.5), in.get(0)))),
              List.of(noise(1, 1 << 22)));
      default -> training(loss(name));
    };
  }

  /**
   * The encoder on requests of 348 shapes. For each, it makes the input and gives the call to time.
   */
  IntFunction<Supplier<float[]>> server() {
    List<T> weights = layers(6, 384, 1536);
    List<T> inputs = new ArrayList<>();
    Supplier<float[]> call =
        k.runner(in -> List.of(k.mean(encoded(in.get(0), weights, 12), 1)), inputs);
    return request -> {
      inputs.clear();
      inputs.add(noise(1, 1 + request * request % 7 % 4, 5 + request * 37 % 124, 384));
      return call;
    };
  }

  Loss<T> loss(String name) {
    return switch (name) {
      case "train-mlp" ->
          crossEntropy(
              List.of(weights(784, 128), weights(128, CLASSES)),
              noise(1, 64, 784),
              (x, w) -> k.matmul(k.relu(k.matmul(x, w.get(0))), w.get(1)));
      case "train-conv" ->
          crossEntropy(
              List.of(weights(3, 3, 1, 16), weights(3, 3, 16, 32), weights(800, CLASSES)),
              noise(1, 32, 28, 28, 1),
              (x, w) ->
                  k.matmul(
                      k.reshape(
                          k.convolveAndPool(k.convolveAndPool(x, w.get(0)), w.get(1)), 32, 800),
                      w.get(2)));
      case "train-transformer" -> {
        List<T> weights = layers(2, 128, 512);
        weights.add(weights(128, CLASSES));
        yield crossEntropy(
            weights,
            noise(1, 16, 64, 128),
            (x, w) -> k.matmul(k.mean(encoded(x, w.subList(0, 16), 4), 1), w.get(16)));
      }
      default -> throw new IllegalArgumentException("no model is called " + name);
    };
  }

  private Loss<T> crossEntropy(List<T> weights, T batch, BiFunction<T, List<T>, T> logits) {
    int examples = (int) k.dims(batch)[0];
    float[] marks = new float[examples * CLASSES];
    IntStream.range(0, examples)
        .forEach(example -> marks[example * CLASSES + example % CLASSES] = 1);
    T labels = k.floats(marks, examples, CLASSES);
    return new Loss<>(
        w -> k.times(k.mean(k.times(k.logSoftmax(logits.apply(batch, w)), labels), 0, 1), -1),
        weights);
  }

  private Supplier<float[]> training(Loss<T> loss) {
    return k.runner(
        weights -> {
          List<T> slopes = k.gradient(loss.function(), weights);
          List<T> results = new ArrayList<>(slopes.subList(0, 1));
          for (int i = 0; i < weights.size(); i++) {
            results.add(k.plus(weights.get(i), k.times(slopes.get(i), -0.01)));
          }
          return results;
        },
        new ArrayList<>(loss.weights()));
  }

  /** Its inputs are a word, its place, and the keys and the values of each layer. */
  private Supplier<float[]> decoder(int count, int width, int hidden, int heads, int words) {
    List<T> w = layers(count, width, hidden);
    T table = noise(1, words, width);
    T unembedding = weights(width, words);
    T places = k.integers(IntStream.range(0, PLACES).toArray(), PLACES);
    List<T> inputs =
        new ArrayList<>(List.of(k.integers(new int[] {7}, 1, 1), k.integers(new int[] {100})));
    IntStream.range(0, 2 * count)
        .forEach(i -> inputs.add(noise(1, 1, heads, PLACES, width / heads)));
    T hiddenScore = k.floats(new float[] {-1e30f});
    return k.runner(
        in -> {
          T here = k.reshape(k.equal(places, in.get(1)), PLACES, 1);
          T visible = k.atMost(places, in.get(1));
          List<T> results = new ArrayList<>();
          UnaryOperator<T> remember =
              fresh -> {
                results.add(k.where(here, fresh, in.get(2 + results.size())));
                return results.get(results.size() - 1);
              };
          T x = k.rows(table, in.get(0));
          for (int first = 0; first < w.size(); first += WEIGHTS_OF_A_LAYER) {
            x =
                layer(
                    x,
                    w.subList(first, w.size()),
                    heads,
                    remember,
                    scores -> k.where(visible, scores, hiddenScore));
          }
          results.add(0, k.matmul(x, unembedding));
          return results;
        },
        inputs);
  }

  private T encoded(T tokens, List<T> w, int heads) {
    T x = tokens;
    for (int first = 0; first < w.size(); first += WEIGHTS_OF_A_LAYER) {
      x = layer(x, w.subList(first, w.size()), heads, fresh -> fresh, scores -> scores);
    }
    return x;
  }

  private T layer(T x, List<T> w, int heads, UnaryOperator<T> remember, UnaryOperator<T> mask) {
    long[] dims = k.dims(x);
    IntFunction<T> projected =
        i -> k.swapAxes(k.reshape(k.matmul(x, w.get(i)), dims[0], dims[1], heads, -1), 1, 2);
    T scores =
        k.times(
            k.matmul(projected.apply(0), k.swapAxes(remember.apply(projected.apply(1)), 2, 3)),
            Math.sqrt(heads / (double) dims[2]));
    T attended =
        k.reshape(
            k.swapAxes(
                k.matmul(k.softmax(mask.apply(scores)), remember.apply(projected.apply(2))), 1, 2),
            dims);
    T mixed = k.normalize(k.plus(x, k.matmul(attended, w.get(3))), w.get(6), w.get(7));
    return k.normalize(
        k.plus(mixed, k.matmul(k.gelu(k.matmul(mixed, w.get(4))), w.get(5))), w.get(6), w.get(7));
  }

  private List<T> layers(int count, int width, int hidden) {
    List<T> all = new ArrayList<>();
    for (int layer = 0; layer < count; layer++) {
      IntStream.range(0, 4).forEach(projection -> all.add(weights(width, width)));
      all.addAll(
          List.of(weights(width, hidden), weights(hidden, width), weights(width), weights(width)));
    }
    return all;
  }

  private T weights(long... dims) {
    return noise(1 / Math.sqrt((double) size(dims) / (double) dims[dims.length - 1]), dims);
  }

  /** Values that every language computes alike. */
  private T noise(double scale, long... dims) {
    drawn++;
    float[] values = new float[(int) size(dims)];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (scale * Math.sin(((double) i + drawn) * (i % 1021 + 1)));
    }
    return k.floats(values, dims);
  }

  private static long size(long[] dims) {
    return LongStream.of(dims).reduce(1, Math::multiplyExact);
  }
}
