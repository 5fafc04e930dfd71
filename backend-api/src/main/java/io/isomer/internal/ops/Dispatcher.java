package io.isomer.internal.ops;

import io.isomer.Tensor;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What the rules of every family need: a frame to work in. */
interface Dispatcher {
  <T> T inFrame(String name, Function<Frame, T> body);

  default Tensor call(String name, Function<Frame, Value> rule) {
    return inFrame(name, frame -> frame.result(rule.apply(frame)));
  }

  /** An operation whose first argument is the tensor {@code x}. */
  default Tensor call(String name, Tensor x, UnaryOperator<Value> rule) {
    return inFrame(name, frame -> frame.result(rule.apply(frame.use(x, "x"))));
  }
}
