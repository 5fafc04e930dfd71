package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.EnumSet;
import java.util.Set;

/** The table from operations to the kernels that say what they mean. */
public final class Kernels {
  /**
   * Optional codes that cost a line each here, or whose decomposition takes many passes.
   * backend-api decomposes the others.
   */
  private static final Set<OpCode> EXTRAS =
      EnumSet.of(
          OpCode.CEIL,
          OpCode.RSQRT,
          OpCode.SIGMOID,
          OpCode.RELU,
          OpCode.NOT_EQUAL,
          OpCode.ERFC,
          OpCode.SCATTER,
          OpCode.THREEFRY);

  private Kernels() {}

  public static boolean has(Operation operation) {
    OpCode code = operation.code();
    DType dtype = operation.dtype();
    return switch (code) {
      case FILL, UPDATE -> true;
      default ->
          code.movesData()
              ? code.isPrimitive()
              : (code.isPrimitive() || EXTRAS.contains(code))
                  && !dtype.isComplex()
                  && !operation.result().dtype().isComplex()
                  && !(code == OpCode.MATMUL && dtype.isHalf());
    };
  }

  public static Kernel of(Operation op) {
    return switch (op.code()) {
      case RESHAPE, VIEW -> (in, allocator) -> in.get(0);
      case CAST -> (in, allocator) -> Conversions.cast(op, in.get(0));
      case FILL ->
          (in, allocator) ->
              Conversions.fill(op.result(), op.attributes(Attributes.Element.class).bits());
      case RANGE -> (in, allocator) -> Conversions.range(op);
      case TRANSPOSE -> copying(Walk.transposed(op.input(0), op.axes()));
      case BROADCAST -> copying(Walk.broadcast(op.input(0), op.result()));
      case SLICE -> copying(Walk.sliced(op));
      case CONCATENATE -> (in, allocator) -> Gathers.concatenate(op, in);
      case TAKE, TAKE_ALONG_AXIS -> (in, allocator) -> Gathers.take(op, in.get(0), in.get(1));
      case UPDATE ->
          (in, allocator) ->
              Gathers.update(
                  op, in, Walk.broadcast(op.result(), op.result()).copyOf(in.get(0), allocator));
      case WHERE -> Gathers.where(op);
      case SUM, PROD, MAX, MIN -> (in, allocator) -> Reductions.reduce(op, in.get(0));
      case CUMSUM -> (in, allocator) -> Reductions.cumsum(op, in.get(0));
      case ARGMAX, ARGMIN -> (in, allocator) -> Ordering.search(op, in.get(0));
      case ARGSORT -> (in, allocator) -> Ordering.argsort(op, in.get(0));
      case SCATTER -> (in, allocator) -> Scatters.scatter(op, in.get(0), in.get(1));
      case THREEFRY -> (in, allocator) -> RandomBits.threefry(op, in.get(0), in.get(1));
      case MATMUL -> (in, allocator) -> Matmul.multiply(op, in.get(0), in.get(1));
      default ->
          (in, allocator) ->
              in.size() == 1
                  ? Elementwise.unary(op, in.get(0))
                  : Elementwise.binary(op, in.get(0), in.get(1));
    };
  }

  private static Kernel copying(Walk walk) {
    return (in, allocator) -> walk.copyOf(in.get(0), allocator);
  }
}
