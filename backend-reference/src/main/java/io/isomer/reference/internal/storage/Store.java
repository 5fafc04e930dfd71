package io.isomer.reference.internal.storage;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A tensor's elements: little-endian bytes, or strings. It has no shape, so views are free, and it
 * may be longer than its tensor.
 */
public final class Store {
  /** A {@code byte[]} or a {@code String[]}; code that only moves elements need not know which. */
  final Object cells;

  /** Whether an {@link Allocator} made it, and so may keep it for reuse. */
  boolean reusable;

  private volatile @Nullable FloatBuffer floats;

  public Store(Object cells) {
    this.cells = cells;
  }

  public static Store allocate(TensorType type) {
    return allocate(type.dtype(), (int) type.size());
  }

  public static Store allocate(DType dtype, int size) {
    return new Store(dtype == DType.STRING ? new String[size] : new byte[size * dtype.itemSize()]);
  }

  /** The cells that one element takes. */
  public static int width(DType dtype) {
    return Math.max(1, dtype.itemSize());
  }

  public byte[] bytes() {
    return (byte[]) cells;
  }

  public String[] strings() {
    return (String[]) cells;
  }

  /** For bulk copies at an index, which any threads may make at once. */
  public FloatBuffer floats() {
    FloatBuffer view = floats;
    if (view == null) {
      view = ByteBuffer.wrap(bytes()).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
      floats = view;
    }
    return view;
  }
}
