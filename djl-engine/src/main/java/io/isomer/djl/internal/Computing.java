package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Operand;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the families of {@link NDArray}'s methods are written with. */
interface Computing extends NDArray {
  View view();

  @Override
  IsomerManager getManager();

  /** An element-wise operation of Isomer's. */
  interface Binary {
    Tensor apply(Backend k, Operand a, Operand b);
  }

  default <T> T call(Function<Call, T> body) {
    return getManager().call(view().store.device, body);
  }

  default void run(Consumer<Call> body) {
    call(
        call -> {
          body.accept(call);
          return this;
        });
  }

  /** A new array from this one's value. */
  default NDArray compute(BiFunction<Backend, Tensor, Tensor> function) {
    return call(call -> call.publish(function.apply(call.k, call.read(this))));
  }

  /** A new array from this one's value and another's. */
  default NDArray compute(NDArray other, BinaryOperator<Tensor> function) {
    return call(call -> call.publish(function.apply(call.read(this), call.read(other))));
  }

  /** As {@link #compute}, for a function of each element, to which the layout does not matter. */
  default NDArray map(BiFunction<Backend, Tensor, Tensor> function) {
    return view().isChannelsLast()
        ? call(
            call -> call.publishChannelsLast(function.apply(call.k, call.readChannelsLast(this))))
        : compute(function);
  }

  /** Unlike {@link #duplicate}, this passes gradients on. */
  default NDArray copy() {
    return map((k, x) -> x);
  }

  /** As {@link #map}, with integers taken as float32. */
  default NDArray mapInexact(BiFunction<Backend, Tensor, Tensor> function) {
    return map((k, x) -> function.apply(k, Promotion.inexact(x)));
  }

  default NDArray combine(Binary operation, NDArray other) {
    if (view().isChannelsLast()
        && other instanceof Computing own
        && own.view().isChannelsLast()
        && shapeEquals(other)) {
      return call(
          call ->
              call.publishChannelsLast(
                  promoted(operation, call.readChannelsLast(this), call.readChannelsLast(other))));
    }
    return compute(other, (a, b) -> promoted(operation, a, b));
  }

  default NDArray combine(Binary operation, Number other) {
    return map((k, x) -> promoted(operation, x, other));
  }

  default NDArray combineInPlace(Binary operation, NDArray other) {
    return update((call, x) -> promoted(operation, x, call.read(other)));
  }

  default NDArray combineInPlace(Binary operation, Number other) {
    return update((call, x) -> promoted(operation, x, other));
  }

  /** Replaces the value with a function of it. */
  default NDArray update(BiFunction<Call, Tensor, Tensor> function) {
    run(
        call -> {
          Tensor result;
          // The old value's handles must be gone before a part can be written in place.
          try (Scope reading = call.k.scope()) {
            Tensor old = call.read(this);
            result = reading.keep(Promotion.inPlace(old, function.apply(call, old)));
          }
          view().write(call, result);
        });
    return this;
  }

  /** An array that shares this one's store. */
  default NDArray through(Lens lens) {
    return call(call -> call.publish(view().through(call, lens)));
  }

  private static Tensor promoted(Binary operation, Tensor a, Tensor b) {
    DType dtype = Promotion.of(a, b);
    // As in PyTorch, a lone number may come from another device.
    Tensor home = a.rank() == 0 && b.rank() > 0 ? b : a;
    return operation.apply(home.backend(), beside(home, a, dtype), beside(home, b, dtype));
  }

  private static Tensor beside(Tensor home, Tensor x, DType dtype) {
    return x.rank() == 0 && !x.device().equals(home.device())
        ? home.backend().array(x, dtype)
        : Promotion.to(dtype, x);
  }

  private static Tensor promoted(Binary operation, Tensor a, Number b) {
    Backend k = a.backend();
    DType dtype = Promotion.of(a.dtype(), a.rank() == 0, Promotion.of(b), true);
    return operation.apply(
        k,
        Promotion.to(dtype, a),
        dtype.isFloat() ? Literal.of(b) : k.array(b, Promotion.of(b)).cast(dtype));
  }
}
