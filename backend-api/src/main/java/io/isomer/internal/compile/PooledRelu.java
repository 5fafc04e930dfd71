package io.isomer.internal.compile;

import io.isomer.internal.runtime.Pending;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import org.jspecify.annotations.Nullable;

/**
 * Moves a relu behind the max pooling that follows it, where there are fewer elements, and its
 * gradient likewise. The values stay the same.
 */
final class PooledRelu {
  private PooledRelu() {}

  /** The result of an op in the cheaper form, or null if it has none. */
  static @Nullable Value instead(Operation operation, Value[] inputs) {
    return switch (operation.code()) {
      case MAX_POOL -> pooled(operation.attributes(), operation.result(), inputs[0]);
      case WHERE -> gradient(inputs[0], inputs[1], inputs[2]);
      default -> null;
    };
  }

  private static @Nullable Value pooled(Attributes window, TensorType result, Value input) {
    Pending relu = madeBy(OpCode.RELU, input);
    return relu == null
        ? null
        : input
            .context()
            .run(OpCode.MAX_POOL, result, window, relu.inputs().get(0))
            .unary(OpCode.RELU);
  }

  /** In where(0 < y, gradient of max_pool(y), 0), y is at each chosen position what was pooled. */
  private static @Nullable Value gradient(Value condition, Value whenTrue, Value whenFalse) {
    Pending test = madeBy(OpCode.LESS, condition);
    Pending unpool = madeBy(OpCode.MAX_POOL_GRADIENT, whenTrue);
    if (test == null || unpool == null || !isZero(test.inputs().get(0)) || !isZero(whenFalse)) {
      return null;
    }
    Value y = unpool.inputs().get(0);
    Pending relu = madeBy(OpCode.RELU, y);
    if (relu == null || !y.identity().equals(test.inputs().get(1).identity())) {
      return null;
    }
    Value x = relu.inputs().get(0);
    Value cotangent = unpool.inputs().get(1);
    Value pooled =
        x.context().run(OpCode.MAX_POOL, cotangent.type(), unpool.operation().attributes(), y);
    return x.context()
        .run(unpool.operation(), x, cotangent.onlyWhere(whenFalse.isLess(pooled)))
        .get(0);
  }

  private static boolean isZero(Value value) {
    Pending fill = madeBy(OpCode.FILL, value);
    return fill != null
        && value.rank() == 0
        && fill.operation().attributes(Attributes.Element.class).bits() == 0;
  }

  static @Nullable Pending madeBy(OpCode code, Value value) {
    Pending pending = value.isTraced() ? value.pending() : null;
    return pending != null && pending.operation().code() == code ? pending : null;
  }
}
