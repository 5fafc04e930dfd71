package io.isomer.benchmarks;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The JVM of one library. Given a file it loads that and, if it is an encoder, serves requests from
 * a cold start. Given none, it takes turns on ResNet-50.
 */
final class OnnxWorker {
  static final int REQUESTS = 300;

  private OnnxWorker() {}

  public static void main(String[] arguments) throws Exception {
    Function<Path, OnnxSession> loader = OnnxSession.loader(arguments[0]);
    if (arguments.length == 1) {
      OnnxSession resnet = loader.apply(OnnxComparison.file(OnnxComparison.RESNET));
      ModelWorker.serve(
          row -> {
            int batch = Integer.parseInt(row.replaceFirst(".*-", ""));
            float[] images = new float[batch * 3 * 224 * 224];
            Random random = new Random(0);
            IntStream.range(0, images.length)
                .forEach(i -> images[i] = (float) random.nextGaussian());
            return () -> resnet.run(Map.of("images", images), batch, 3, 224, 224);
          });
    }
    long idle = memory();
    long began = System.nanoTime();
    OnnxSession model = loader.apply(OnnxComparison.file(arguments[1]));
    long loading = System.nanoTime() - began;
    long loaded = memory() - idle;
    double lengths = 0;
    began = System.nanoTime();
    Random random = new Random(0);
    for (int i = 0; i < REQUESTS && !arguments[1].equals(OnnxComparison.RESNET); i++) {
      lengths += ModelWorker.length(request(model, random));
    }
    long serving = System.nanoTime() - began;
    long served;
    try {
      served = memory() - idle;
    } finally {
      Reference.reachabilityFence(model);
    }
    System.out.println(
        Worker.MARK + loading + " " + loaded + " " + serving + " " + served + " " + lengths);
    System.exit(0);
  }

  /** From 1 to 4 sentences of 5 to 128 tokens. */
  private static float[] request(OnnxSession model, Random random) {
    int rows = 1 + random.nextInt(4);
    int length = 5 + random.nextInt(124);
    long[] ids = random.longs((long) rows * length, 1000, 30000).toArray();
    long[] mask = new long[ids.length];
    Arrays.fill(mask, 1);
    return model.run(
        Map.of("input_ids", ids, "attention_mask", mask, "token_type_ids", new long[ids.length]),
        rows,
        length);
  }

  /** The heap is resident from the start, so what is live in it is added. */
  private static long memory() throws IOException {
    System.gc();
    return ProcessMemory.resident()
        + Runtime.getRuntime().totalMemory()
        - Runtime.getRuntime().freeMemory();
  }
}
