package io.isomer.internal.host;

import io.isomer.DType;
import io.isomer.internal.types.Checks;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.BooleanNdArray;
import org.tensorflow.ndarray.ByteNdArray;
import org.tensorflow.ndarray.DoubleNdArray;
import org.tensorflow.ndarray.FloatNdArray;
import org.tensorflow.ndarray.IntNdArray;
import org.tensorflow.ndarray.LongNdArray;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.ndarray.ShortNdArray;

/** Java's primitive types, and bulk copies between their arrays or buffers and raw bytes. */
enum Primitive {
  BOOLEAN(boolean.class, DType.BOOL, BooleanNdArray.class, ByteBuffer.class),
  BYTE(byte.class, DType.INT8, ByteNdArray.class, ByteBuffer.class),
  SHORT(short.class, DType.INT16, ShortNdArray.class, ShortBuffer.class),
  INT(int.class, DType.INT32, IntNdArray.class, IntBuffer.class),
  LONG(long.class, DType.INT64, LongNdArray.class, LongBuffer.class),
  FLOAT(float.class, DType.FLOAT32, FloatNdArray.class, FloatBuffer.class),
  DOUBLE(double.class, DType.FLOAT64, DoubleNdArray.class, DoubleBuffer.class);

  final Class<?> javaType;
  final DType dtype;
  private final Class<?> ndArrayType;
  private final Class<?> bufferType;

  Primitive(Class<?> javaType, DType dtype, Class<?> ndArrayType, Class<?> bufferType) {
    this.ndArrayType = ndArrayType;
    this.bufferType = bufferType;
    this.javaType = javaType;
    this.dtype = dtype;
  }

  static @Nullable Primitive of(@Nullable Class<?> javaType) {
    for (Primitive primitive : values()) {
      if (primitive.javaType.equals(javaType)) {
        return primitive;
      }
    }
    return null;
  }

  static Primitive of(Buffer buffer) {
    for (Primitive primitive : values()) {
      if (primitive != BOOLEAN && primitive.bufferType.isInstance(buffer)) {
        return primitive;
      }
    }
    throw Checks.invalid("a CharBuffer holds no numbers");
  }

  static @Nullable Primitive ofElements(NdArray<?> array) {
    return Arrays.stream(values())
        .filter(each -> each.ndArrayType.isInstance(array))
        .findFirst()
        .orElse(null);
  }

  /** A buffer of this type over the remaining bytes; for booleans, of bytes. */
  Buffer viewOf(ByteBuffer bytes) {
    return switch (this) {
      case BOOLEAN, BYTE -> bytes.slice();
      case SHORT -> bytes.asShortBuffer();
      case INT -> bytes.asIntBuffer();
      case LONG -> bytes.asLongBuffer();
      case FLOAT -> bytes.asFloatBuffer();
      case DOUBLE -> bytes.asDoubleBuffer();
    };
  }

  /** Puts part of an array at the position of a buffer of this type, and advances it. */
  Buffer put(Object array, int from, int count, Buffer target) {
    return switch (this) {
      case BOOLEAN -> {
        boolean[] flags = (boolean[]) array;
        for (int i = from; i < from + count; i++) {
          ((ByteBuffer) target).put((byte) (flags[i] ? 1 : 0));
        }
        yield target;
      }
      case BYTE -> ((ByteBuffer) target).put((byte[]) array, from, count);
      case SHORT -> ((ShortBuffer) target).put((short[]) array, from, count);
      case INT -> ((IntBuffer) target).put((int[]) array, from, count);
      case LONG -> ((LongBuffer) target).put((long[]) array, from, count);
      case FLOAT -> ((FloatBuffer) target).put((float[]) array, from, count);
      case DOUBLE -> ((DoubleBuffer) target).put((double[]) array, from, count);
    };
  }

  /** Moves what remains of a buffer of this type into an array. */
  Buffer get(Buffer source, Object array, int at) {
    int count = source.remaining();
    return switch (this) {
      case BOOLEAN -> {
        boolean[] flags = (boolean[]) array;
        for (int i = at; i < at + count; i++) {
          flags[i] = ((ByteBuffer) source).get() != 0;
        }
        yield source;
      }
      case BYTE -> ((ByteBuffer) source).get((byte[]) array, at, count);
      case SHORT -> ((ShortBuffer) source).get((short[]) array, at, count);
      case INT -> ((IntBuffer) source).get((int[]) array, at, count);
      case LONG -> ((LongBuffer) source).get((long[]) array, at, count);
      case FLOAT -> ((FloatBuffer) source).get((float[]) array, at, count);
      case DOUBLE -> ((DoubleBuffer) source).get((double[]) array, at, count);
    };
  }

  /** Moves what remains of one buffer of this type into another, whatever their byte orders. */
  Buffer transfer(Buffer source, Buffer target) {
    return switch (this) {
      case BOOLEAN, BYTE -> ((ByteBuffer) target).put((ByteBuffer) source);
      case SHORT -> ((ShortBuffer) target).put((ShortBuffer) source);
      case INT -> ((IntBuffer) target).put((IntBuffer) source);
      case LONG -> ((LongBuffer) target).put((LongBuffer) source);
      case FLOAT -> ((FloatBuffer) target).put((FloatBuffer) source);
      case DOUBLE -> ((DoubleBuffer) target).put((DoubleBuffer) source);
    };
  }
}
