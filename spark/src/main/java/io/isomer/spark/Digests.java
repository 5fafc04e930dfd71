package io.isomer.spark;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.TreeMap;

/**
 * Hashes by which a checkpoint knows its run. Stored files depend on them, so they never change.
 */
final class Digests {
  private Digests() {}

  /** A sum over the rows, so that neither their order nor their partitions show. */
  static long ofRows(Chunk chunk) {
    MessageDigest digest = sha256();
    long sum = 0;
    for (int row = 0; row < chunk.rows; row++) {
      for (HostTensor column : chunk.columns) {
        digest.update(column.row(row));
      }
      digest.update(ByteBuffer.allocate(Long.BYTES).putLong(chunk.batch).flip());
      sum += ByteBuffer.wrap(digest.digest()).getLong();
    }
    return sum;
  }

  static long of(HostTensors weights) {
    MessageDigest digest = sha256();
    new TreeMap<>(weights.asMap())
        .forEach(
            (name, weight) -> {
              digest.update((name + weight + weight.strings()).getBytes(StandardCharsets.UTF_8));
              digest.update(weight.bytes());
            });
    return ByteBuffer.wrap(digest.digest()).getLong();
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
