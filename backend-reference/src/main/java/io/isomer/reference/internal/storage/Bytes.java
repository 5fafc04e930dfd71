package io.isomer.reference.internal.storage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Little-endian numbers in a byte array, indexed by element. */
public final class Bytes {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);
  private static final VarHandle FLOATS = view(float[].class);

  private Bytes() {}

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }

  public static short getShort(byte[] bytes, int index) {
    return (short) SHORTS.get(bytes, 2 * index);
  }

  public static int getInt(byte[] bytes, int index) {
    return (int) INTS.get(bytes, 4 * index);
  }

  public static long getLong(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, 8 * index);
  }

  public static float getFloat(byte[] bytes, int index) {
    return (float) FLOATS.get(bytes, 4 * index);
  }

  public static void setShort(byte[] bytes, int index, int value) {
    SHORTS.set(bytes, 2 * index, (short) value);
  }

  public static void setInt(byte[] bytes, int index, int value) {
    INTS.set(bytes, 4 * index, value);
  }

  public static void setLong(byte[] bytes, int index, long value) {
    LONGS.set(bytes, 8 * index, value);
  }

  public static void setFloat(byte[] bytes, int index, float value) {
    FLOATS.set(bytes, 4 * index, value);
  }

  /** A run of elements as a buffer, whose bulk methods copy at the speed of memory. */
  public static ByteBuffer run(byte[] bytes, int index, int count, int itemSize) {
    return ByteBuffer.wrap(bytes, index * itemSize, count * itemSize)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Rounds a float's bits to their upper half, ties to even. A NaN could carry into infinity. */
  public static int bfloat16(int bits) {
    int ifNaN = (0x7F800000 - (bits & Integer.MAX_VALUE)) >> 31;
    return (((bits + 0x7FFF + ((bits >> 16) & 1)) & ~ifNaN) | (0x7FC00000 & ifNaN)) >>> 16;
  }
}
