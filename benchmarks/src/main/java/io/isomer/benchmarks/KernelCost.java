package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.Caller;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;
import picocli.CommandLine.Command;

/** Times the operations that have a kernel of their own in turns with that kernel alone. */
@Command(
    name = "kernels",
    mixinStandardHelpOptions = true,
    description =
        "Times linear algebra, transforms, convolutions and resizing beside TensorFlow's own"
            + " kernels.")
final class KernelCost implements Callable<Integer> {
  private static final double NANOSECONDS_EACH = 2e9;

  private final Backend k = Backends.load("tensorflow");
  private final Backend reference = Backends.load("reference");
  private final EagerContext context = new EagerContext(1, 0);

  /** One of TensorFlow's kernels, as its C API takes it. */
  private record Bare(
      String name, List<Tensor> inputs, int results, Map<String, Object> attributes) {}

  @Override
  public Integer call() throws IOException {
    System.out.print(
        Comparison.machine()
            + "\n\n"
            + Tables.header(
                "float32",
                List.of("Isomer TensorFlow", "its kernel alone", "ratio", "Isomer reference")));
    matrices();
    signals();
    return 0;
  }

  private Tensor noise(long... dims) {
    return k.random().normal(k.random().key(1), Shape.of(dims));
  }

  private void matrices() {
    Tensor b = noise(512, 512);
    Tensor a = b.matmul(k.transpose(b)).plus(k.eye(512).times(99));
    time(
        "solve, 512²",
        List.of(a, b),
        (on, x) -> on.linalg().solve(x.get(0), x.get(1)),
        new Bare("MatrixSolve", List.of(a, b), 1, Map.of()));
    time(
        "cholesky, 512²",
        List.of(a),
        (on, x) -> on.linalg().cholesky(x.get(0)),
        new Bare("Cholesky", List.of(a), 1, Map.of()));
    time(
        "qr, 512²",
        List.of(b),
        (on, x) -> on.linalg().qr(x.get(0)),
        new Bare("Qr", List.of(b), 2, Map.of()));
    List<Tensor> small = List.of(a.get(":256, :256"));
    time(
        "eigh, 256²",
        small,
        (on, x) -> on.linalg().eigh(x.get(0)),
        new Bare("SelfAdjointEigV2", small, 2, Map.of()));
    time(
        "svd, 256²",
        small,
        (on, x) -> on.linalg().svd(x.get(0)),
        new Bare("Svd", small, 3, Map.of()));
  }

  private void signals() {
    Tensor prime = noise(64, 16381);
    Tensor rows = noise(64, 16384);
    time(
        "fft, 64 × 16381",
        List.of(prime, prime),
        (on, x) -> on.fft().fft(x),
        new Bare("FFT", List.of(k.complex(prime, prime)), 1, Map.of()));
    time(
        "rfft, 64 × 16384",
        List.of(rows),
        (on, x) -> on.fft().rfft(x.get(0)),
        new Bare("RFFT", List.of(rows, k.array(new int[] {16384})), 1, Map.of()));
    Tensor images = noise(8, 64, 64, 32);
    List<Tensor> depthwise = List.of(images, noise(3, 3, 32, 1));
    Tensor kernel = noise(3, 3, 32, 32);
    time(
        "depthwise_conv 3×3, of 8×64×64×32",
        depthwise,
        (on, x) -> on.depthwiseConv(x.get(0), x.get(1)),
        new Bare("DepthwiseConv2dNative", depthwise, 1, valid(1)));
    time(
        "conv_transpose 3×3 by 2, of the same",
        List.of(images, kernel),
        (on, x) -> on.convTranspose(x.get(0), x.get(1), ConvOptions.defaults().withStrides(2)),
        new Bare(
            "Conv2DBackpropInput",
            List.of(k.array(new int[] {8, 129, 129, 32}), kernel, images),
            1,
            valid(2)));
    time(
        "resize by 2, of the same",
        List.of(images),
        (on, x) -> on.image().resize(x.get(0), new long[] {128, 128}),
        new Bare(
            "ResizeBilinear",
            List.of(images, k.array(new int[] {128, 128})),
            1,
            Map.of("half_pixel_centers", true)));
  }

  private static Map<String, Object> valid(long stride) {
    return Map.of("strides", new long[] {1, stride, stride, 1}, "padding", "VALID");
  }

  private void time(
      String title, List<Tensor> inputs, BiConsumer<Backend, List<Tensor>> work, Bare bare) {
    try (Caller caller = context.borrow()) {
      List<NativeTensor> given =
          bare.inputs.stream()
              .map(
                  x ->
                      caller
                          .host()
                          .upload(
                              TensorType.of(x.dtype(), x.shape().asArray()),
                              (offset, window) ->
                                  window.put(x.toBytes(), (int) offset, window.remaining())))
              .toList();
      List<Double> both =
          medians(
              List.of(
                  scoped(k, inputs, work),
                  () -> {
                    caller.begin(bare.name, "");
                    given.forEach(caller::input);
                    bare.attributes.forEach(caller::attribute);
                    caller
                        .execute(Collections.nCopies(bare.results, DType.FLOAT32))
                        .forEach(NativeTensor::close);
                  }));
      double alone =
          medians(List.of(scoped(reference, inputs.stream().map(reference::array).toList(), work)))
              .get(0);
      System.out.print(
          Tables.line(
              title,
              Stream.of(
                  Tables.time(both.get(0)),
                  Tables.time(both.get(1)),
                  Tables.digits(both.get(0) / both.get(1), 2),
                  Tables.time(alone))));
      given.forEach(NativeTensor::close);
    }
  }

  private static Runnable scoped(
      Backend on, List<Tensor> inputs, BiConsumer<Backend, List<Tensor>> work) {
    return () -> {
      Scope scope = on.scope();
      try (scope) {
        work.accept(on, inputs);
      }
    };
  }

  /** Of each one's times, as they take turns. */
  private static List<Double> medians(List<Runnable> works) {
    List<List<Long>> times = works.stream().<List<Long>>map(work -> new ArrayList<>()).toList();
    long start = System.nanoTime();
    while (times.get(0).size() < 3 || System.nanoTime() - start < NANOSECONDS_EACH) {
      for (int i = 0; i < works.size(); i++) {
        long before = System.nanoTime();
        works.get(i).run();
        times.get(i).add(System.nanoTime() - before);
      }
    }
    return times.stream()
        .map(own -> (double) own.stream().sorted().toList().get(own.size() / 2))
        .toList();
  }
}
