package io.isomer.reference.internal.vector;

import io.isomer.reference.internal.storage.Bytes;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vectors of this processor, and copies between tensors and arrays.
 *
 * <p>Throughout this package, no method takes or returns a vector: one that the JIT did not inline
 * would allocate it. Floats are read as bytes and reinterpreted, the one way that every JDK has.
 */
final class Lanes {
  static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
  static final int LANES = FLOATS.length();

  /** At least as many bytes as there are lanes. */
  static final VectorSpecies<Byte> FEW_BYTES =
      LANES > 8 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;

  private Lanes() {}

  static void load(byte[] source, int index, float[] out, int at, int n) {
    int i = 0;
    for (; i <= n - LANES; i += LANES) {
      ByteVector.fromArray(BYTES, source, 4 * (index + i))
          .reinterpretAsFloats()
          .intoArray(out, at + i);
    }
    if (i < n && n >= LANES) {
      ByteVector.fromArray(BYTES, source, 4 * (index + n - LANES))
          .reinterpretAsFloats()
          .intoArray(out, at + n - LANES);
      return;
    }
    for (; i < n; i++) {
      out[at + i] = Bytes.getFloat(source, index + i);
    }
  }

  static void store(float[] values, int at, byte[] target, int index, int n) {
    int i = 0;
    for (; i <= n - LANES; i += LANES) {
      FloatVector.fromArray(FLOATS, values, at + i)
          .reinterpretAsBytes()
          .intoArray(target, 4 * (index + i));
    }
    for (; i < n; i++) {
      Bytes.setFloat(target, index + i, values[at + i]);
    }
  }

  static void add(float[] values, int at, byte[] target, int index, int n) {
    int i = 0;
    for (; i <= n - LANES; i += LANES) {
      ByteVector.fromArray(BYTES, target, 4 * (index + i))
          .reinterpretAsFloats()
          .add(FloatVector.fromArray(FLOATS, values, at + i))
          .reinterpretAsBytes()
          .intoArray(target, 4 * (index + i));
    }
    for (; i < n; i++) {
      Bytes.setFloat(target, index + i, Bytes.getFloat(target, index + i) + values[at + i]);
    }
  }

  static void widen(byte[] source, int index, float[] out, int n) {
    int i = 0;
    for (; i <= n - FEW_BYTES.length(); i += LANES) {
      ((FloatVector)
              ByteVector.fromArray(FEW_BYTES, source, index + i)
                  .convertShape(VectorOperators.B2F, FLOATS, 0))
          .intoArray(out, i);
    }
    for (; i < n; i++) {
      out[i] = source[index + i];
    }
  }
}
