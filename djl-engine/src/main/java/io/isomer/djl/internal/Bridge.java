package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import io.isomer.Tensor;

/** Between arrays and tensors. */
public final class Bridge {
  private Bridge() {}

  public static Tensor toTensor(NDArray array) {
    return IsomerManager.of(array.getManager())
        .call(array.getDevice(), call -> call.keep(call.read(array)));
  }

  public static NDArray toArray(NDManager manager, Tensor tensor) {
    return IsomerManager.of(manager)
        .call(
            manager.getDevice(),
            call -> {
              Tensor value = call.k.array(tensor);
              call.adopt(value);
              return call.publish(value);
            });
  }
}
