package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Computes the types of an op's results. The operation that runs it has checked its inputs. */
@FunctionalInterface
interface ResultTypes {
  List<TensorType> of(Attributes attributes, Value[] inputs);

  /** The result's type is a parameter of the op, as the shape of a reshape is. */
  ResultTypes GIVEN =
      (attributes, inputs) -> {
        throw new AssertionError("the caller must give the result's type");
      };

  ResultTypes LIKE_FIRST_INPUT = (attributes, x) -> List.of(x[0].type());

  ResultTypes BROADCAST = (attributes, x) -> List.of(broadcast(x));

  /** The shape that the inputs broadcast to, in a dtype that follows from the first one's. */
  static ResultTypes broadcastAs(UnaryOperator<DType> dtype) {
    return (attributes, x) -> List.of(broadcast(x).withDtype(dtype.apply(x[0].dtype())));
  }

  static TensorType broadcast(Value[] inputs) {
    TensorType all = inputs[0].type();
    for (int i = 1; i < inputs.length; i++) {
      all = Shapes.broadcast(all, inputs[i].type());
    }
    return all;
  }
}
