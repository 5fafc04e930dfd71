package io.isomer.reference.internal.plain;

import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Operation;

/** Threefry-2x32 with 20 rounds, a run of counters at a time, in loops that the JIT vectorises. */
final class RandomBits {
  private static final int[] ROTATIONS = {13, 15, 26, 6, 17, 29, 16, 24};
  private static final int PARITY = 0x1BD11BDA;

  private RandomBits() {}

  static Store threefry(Operation operation, Store key, Store counters) {
    Store result = Store.allocate(operation.result());
    int count = (int) operation.input(1).size();
    int[] keys = {Bytes.getInt(key.bytes(), 0), Bytes.getInt(key.bytes(), 1), 0};
    keys[2] = keys[0] ^ keys[1] ^ PARITY;
    Parallel.forRanges(
        count,
        8,
        (from, to) -> {
          int[] high = new int[to - from];
          int[] low = new int[to - from];
          for (int i = 0; i < low.length; i++) {
            high[i] = Bytes.getInt(counters.bytes(), 2 * (from + i) + 1) + keys[0];
            low[i] = Bytes.getInt(counters.bytes(), 2 * (from + i)) + keys[1];
          }
          for (int round = 0; round < 20; round++) {
            int injection = round / 4 + 1;
            boolean injects = round % 4 == 3;
            mix(
                high,
                low,
                ROTATIONS[round % 8],
                injects ? keys[injection % 3] : 0,
                injects ? keys[(injection + 1) % 3] + injection : 0);
          }
          Bytes.run(result.bytes(), from, low.length, 4).asIntBuffer().put(high);
          Bytes.run(result.bytes(), count + from, low.length, 4).asIntBuffer().put(low);
        });
    return result;
  }

  private static void mix(int[] high, int[] low, int rotation, int highKey, int lowKey) {
    for (int i = 0; i < low.length; i++) {
      int sum = high[i] + low[i];
      low[i] = (Integer.rotateLeft(low[i], rotation) ^ sum) + lowKey;
      high[i] = sum + highKey;
    }
  }
}
