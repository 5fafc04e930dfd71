package io.isomer.internal.host;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.tensorflow.ndarray.buffer.ByteDataBuffer;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.ndarray.buffer.DoubleDataBuffer;
import org.tensorflow.ndarray.buffer.FloatDataBuffer;
import org.tensorflow.ndarray.buffer.IntDataBuffer;
import org.tensorflow.ndarray.buffer.LongDataBuffer;
import org.tensorflow.ndarray.buffer.ShortDataBuffer;
import org.tensorflow.ndarray.buffer.layout.ByteDataLayout;
import org.tensorflow.ndarray.buffer.layout.DoubleDataLayout;
import org.tensorflow.ndarray.buffer.layout.FloatDataLayout;
import org.tensorflow.ndarray.buffer.layout.IntDataLayout;
import org.tensorflow.ndarray.buffer.layout.LongDataLayout;
import org.tensorflow.ndarray.buffer.layout.ShortDataLayout;

/**
 * Buffers over Java arrays that ndarray can write only element by element. Its bulk copy into a
 * heap NIO buffer ignores that buffer's offset, and its own array buffers use sun.misc.Unsafe.
 */
final class OpaqueBuffers {
  private OpaqueBuffers() {}

  static ByteDataBuffer of(byte[] values) {
    return new ByteDataLayout<ByteDataBuffer>() {
      @Override
      public void writeByte(ByteDataBuffer buffer, byte value, long index) {
        buffer.setByte(value, index);
      }

      @Override
      public byte readByte(ByteDataBuffer buffer, long index) {
        return buffer.getByte(index);
      }
    }.applyTo(DataBuffers.of(ByteBuffer.wrap(values)));
  }

  static ShortDataBuffer of(short[] values) {
    return new ShortDataLayout<ShortDataBuffer>() {
      @Override
      public void writeShort(ShortDataBuffer buffer, short value, long index) {
        buffer.setShort(value, index);
      }

      @Override
      public short readShort(ShortDataBuffer buffer, long index) {
        return buffer.getShort(index);
      }
    }.applyTo(DataBuffers.of(ShortBuffer.wrap(values)));
  }

  static IntDataBuffer of(int[] values) {
    return new IntDataLayout<IntDataBuffer>() {
      @Override
      public void writeInt(IntDataBuffer buffer, int value, long index) {
        buffer.setInt(value, index);
      }

      @Override
      public int readInt(IntDataBuffer buffer, long index) {
        return buffer.getInt(index);
      }
    }.applyTo(DataBuffers.of(IntBuffer.wrap(values)));
  }

  static LongDataBuffer of(long[] values) {
    return new LongDataLayout<LongDataBuffer>() {
      @Override
      public void writeLong(LongDataBuffer buffer, long value, long index) {
        buffer.setLong(value, index);
      }

      @Override
      public long readLong(LongDataBuffer buffer, long index) {
        return buffer.getLong(index);
      }
    }.applyTo(DataBuffers.of(LongBuffer.wrap(values)));
  }

  static FloatDataBuffer of(float[] values) {
    return new FloatDataLayout<FloatDataBuffer>() {
      @Override
      public void writeFloat(FloatDataBuffer buffer, float value, long index) {
        buffer.setFloat(value, index);
      }

      @Override
      public float readFloat(FloatDataBuffer buffer, long index) {
        return buffer.getFloat(index);
      }
    }.applyTo(DataBuffers.of(FloatBuffer.wrap(values)));
  }

  static DoubleDataBuffer of(double[] values) {
    return new DoubleDataLayout<DoubleDataBuffer>() {
      @Override
      public void writeDouble(DoubleDataBuffer buffer, double value, long index) {
        buffer.setDouble(value, index);
      }

      @Override
      public double readDouble(DoubleDataBuffer buffer, long index) {
        return buffer.getDouble(index);
      }
    }.applyTo(DataBuffers.of(DoubleBuffer.wrap(values)));
  }
}
