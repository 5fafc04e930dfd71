package io.isomer.internal.prims;

import io.isomer.BackendInfo;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpSet;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which file defines each op code. The switch has no default, so none can be left out. */
public final class Definitions implements OpSet {
  /**
   * Filled on demand, since linking the functions of every definition would slow the first call.
   */
  private static final @Nullable OpDefinition[] KNOWN = new OpDefinition[OpCode.values().length];

  @SuppressWarnings("EnumOrdinal") // An EnumMap is not safe to fill from many threads.
  public static OpDefinition of(OpCode code) {
    OpDefinition definition = KNOWN[code.ordinal()];
    if (definition == null) {
      definition = find(code);
      KNOWN[code.ordinal()] = definition;
    }
    return definition;
  }

  private static OpDefinition find(OpCode code) {
    return switch (code) {
      case FILL, RANGE, RESHAPE, VIEW, TRANSFER, TRANSPOSE -> ShapePrims.of(code);
      case BROADCAST, CONCATENATE, SLICE, PAD, TILE -> ShapePrims.of(code);
      case TAKE, TAKE_ALONG_AXIS, GATHER, GATHER_ALONG_AXIS, WHERE, ASSERT -> IndexPrims.of(code);
      case UPDATE -> Blocks.definition();
      case SCATTER -> Segments.definition();
      case CAST, REAL, IMAG, COMPLEX, EQUAL, NOT_EQUAL, LESS, LESS_EQUAL ->
          ElementwisePrims.of(code);
      case IS_NAN, IS_INF, IS_FINITE, AND, OR, XOR, NOT -> ElementwisePrims.of(code);
      case LEFT_SHIFT, RIGHT_SHIFT, FLOOR, CEIL, ROUND, SIGN -> ElementwisePrims.of(code);
      case NEGATIVE, ABS, ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE -> MathPrims.of(code);
      case MOD, POWER, ATAN2, MAXIMUM, MINIMUM, SQRT, RSQRT, EXP, EXPM1 -> MathPrims.of(code);
      case LOG, LOG1P, SIN, COS, TANH, ERF, ERFC, SIGMOID, RELU -> MathPrims.of(code);
      case SUM, MEAN, PROD, MAX, MIN, CUMSUM -> ReductionPrims.of(code);
      case ARGMAX, ARGMIN, ARGSORT, TOP_K -> ReductionPrims.of(code);
      case MATMUL, MATMUL_TRANSPOSED -> Products.of(code);
      case MATMUL_INT8, MATMUL_QUANTIZED -> Quantized.of(code);
      case SOFTMAX, LOG_SOFTMAX -> Softmax.of(code);
      case SOFTMAX_GRADIENT -> Softmax.gradient();
      case GELU, GELU_TANH -> Gelu.definition();
      case GELU_GRADIENT, GELU_TANH_GRADIENT -> Gelu.gradient();
      case LAYER_NORM, RMS_NORM -> Normalization.definition();
      case LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT -> Normalization.gradient();
      case ATTENTION -> Attention.definition();
      case ATTENTION_GRADIENT -> Attention.gradient();
      case CONV, CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT -> Convolution.of(code);
      case MAX_POOL, MAX_POOL_GRADIENT, AVERAGE_POOL, AVERAGE_POOL_GRADIENT -> Pooling.of(code);
      case RESIZE -> Resampling.definition();
      case LU, CHOLESKY, TRIANGULAR_SOLVE, QR, SVD, EIGH, EIG -> Factorizations.of(code);
      case FFT, REAL_FFT, INVERSE_REAL_FFT -> Spectra.of(code);
      case THREEFRY -> Threefry.definition();
    };
  }

  /**
   * Whether an engine checks an op's values, and so must run it even if nothing uses its result.
   */
  public static boolean mayThrow(Operation op) {
    return op.code() == OpCode.ASSERT
        || op.code() == OpCode.TAKE
        || op.code() == OpCode.TAKE_ALONG_AXIS
        || (op.code() == OpCode.POWER && op.dtype().isSignedInteger());
  }

  @Override
  public List<TensorType> resultTypes(OpCode code, Attributes attributes, Value[] inputs) {
    return of(code).types().of(attributes, inputs);
  }

  @Override
  public boolean mayOffer(Operation operation, BackendInfo engine) {
    return engine.takesLongSums() || !LongSums.covers(operation);
  }

  @Override
  public boolean mayDefer(Operation operation) {
    return Products.canAbsorb(operation);
  }

  @Override
  public @Nullable Value absorbDeferred(Operation operation, Value[] inputs) {
    return operation.code() == OpCode.MATMUL
        ? Products.absorb(operation, inputs[0], inputs[1])
        : operation.code() == OpCode.TRANSPOSE ? Products.undo(operation, inputs[0]) : null;
  }

  @Override
  public boolean decomposesOnHost(Operation operation) {
    return of(operation.code()).kind() == OpDefinition.Kind.DENSE;
  }

  @Override
  public List<Value> decompose(OpContext context, Operation operation, Value[] inputs) {
    return Decomposer.decompose(context, operation, inputs);
  }
}
