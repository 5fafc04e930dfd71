package io.isomer.onnx.internal.proto;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One of ONNX's element types.
 *
 * @param dtype what holds it: integers of 2 and 4 bits are widened to bytes
 * @param bits its width in a file
 */
public record ElementType(DType dtype, int bits) {
  /** In the order of their numbers. */
  private static final List<String> NAMES =
      List.of(
          ("undefined float32 uint8 int8 uint16 int16 int32 int64 string bool float16 float64 uint32 uint64 complex64 complex128"
                  + " bfloat16 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz uint4 int4 float4_e2m1 float8_e8m0 uint2 int2")
              .split(" ", -1));

  public static ElementType of(long code) {
    String name = code >= 0 && code < NAMES.size() ? NAMES.get((int) code) : "number " + code;
    if (name.matches("u?int[24]")) {
      return new ElementType(
          name.startsWith("u") ? DType.UINT8 : DType.INT8, name.endsWith("4") ? 4 : 2);
    }
    return of(
        Arrays.stream(DType.values())
            .filter(dtype -> dtype.toString().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "the element type " + name + " is not supported")));
  }

  public static ElementType of(DType dtype) {
    return new ElementType(dtype, dtype == DType.STRING ? Byte.SIZE : Byte.SIZE * dtype.itemSize());
  }

  /** The dtype of a type that needs no packing. */
  public static DType dtypeOf(long code) {
    ElementType type = of(code);
    if (type.isPacked()) {
      throw new IllegalArgumentException(
          "the element type " + NAMES.get((int) code) + " is supported only in weights");
    }
    return type.dtype;
  }

  public boolean isPacked() {
    return bits < Byte.SIZE;
  }

  /** The least value of an integer type of up to 32 bits. */
  public long least() {
    return dtype.isSignedInteger() ? -(1L << (bits - 1)) : 0;
  }

  public long most() {
    return least() + (1L << bits) - 1;
  }

  /** Unpacks each row of bytes, low bits first. */
  public Tensor unpack(Tensor bytes) {
    Backend k = bytes.backend();
    List<Tensor> parts = new ArrayList<>();
    for (int shift = 0; shift < Byte.SIZE; shift += bits) {
      // The shift back extends the sign.
      parts.add(
          k.rightShift(
              k.view(k.leftShift(bytes, Byte.SIZE - bits - shift), dtype), Byte.SIZE - bits));
    }
    long[] dims = bytes.shape().asArray();
    dims[dims.length - 1] *= parts.size();
    return k.stack(parts, -1).reshape(dims);
  }
}
