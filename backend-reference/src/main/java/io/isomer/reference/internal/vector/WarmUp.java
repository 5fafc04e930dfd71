package io.isomer.reference.internal.vector;

import static io.isomer.reference.internal.vector.Lanes.LANES;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.tuned.Layout;
import io.isomer.reference.internal.tuned.Product;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import java.util.List;

/**
 * Gets the JIT to compile the loops, on a thread of its own. Until then a vector is an object, and
 * a hundred times slower: tiny inputs reach the JIT's thresholds much sooner than a model's would.
 * They take every branch, since the first one that is new sends a method back to the interpreter.
 */
final class WarmUp {
  private static final int ROUNDS = 1500;

  private static final List<OpCode> CODES =
      List.of(
          OpCode.ADD,
          OpCode.SUBTRACT,
          OpCode.MULTIPLY,
          OpCode.DIVIDE,
          OpCode.MINIMUM,
          OpCode.ROUND,
          OpCode.RELU,
          OpCode.EXP,
          OpCode.ERFC,
          OpCode.SIGMOID,
          OpCode.TANH);

  private WarmUp() {}

  static void start(VectorLoops loops) {
    Thread thread = new Thread(() -> run(loops), "isomer-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private static void run(VectorLoops loops) {
    int most = 3 * LANES;
    Store[] stores = new Store[3];
    Arrays.setAll(stores, i -> Store.allocate(DType.FLOAT32, most * most));
    for (int round = 0; round < ROUNDS; round++) {
      int rows = 1 + round % 7;
      int depth = 1 + round % (2 * LANES + 1);
      int columns = 1 + round % (most - 1);
      Layout right =
          round % 4 == 0 ? Layout.of(columns, depth).transposed() : Layout.of(depth, columns);
      loops
          .product(Layout.of(rows, depth), right, Layout.of(rows, columns), round % 3 == 0)
          .run(stores[0], stores[1], stores[2]);
      Product widening = loops.productWithBytes(rows, depth, (1 + round % 3) * LANES);
      if (widening != null) {
        widening.run(stores[0], stores[1], stores[2]);
      }
    }
    float[][] work = new float[5][most];
    for (int round = 0; round < 4 * ROUNDS; round++) {
      int n = 1 + round % most;
      for (OpCode code : CODES) {
        loops.apply(code, work[3], work[3], work[3], work[4], work, n);
      }
      loops.fold(OpCode.SUM, work[3], 0, n);
      loops.fold(OpCode.MAX, work[3], 0, n);
      loops.fold(OpCode.MIN, work[3], 0, n);
      loops.dot(work[3], work[3], 0, n);
      loops.shiftAndScale(work[3], 0, n, 0, 1);
      loops.oddCubic(work[3], 1, 1, work[4], n);
    }
  }
}
