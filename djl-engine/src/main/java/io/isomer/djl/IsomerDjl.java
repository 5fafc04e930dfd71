package io.isomer.djl;

import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.nn.Block;
import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.djl.internal.Bridge;
import io.isomer.djl.internal.CompiledBlock;
import io.isomer.djl.internal.IsomerEngine;
import io.isomer.djl.internal.IsomerManager;
import java.util.Objects;

/**
 * What the engine named "Isomer" offers beyond DJL's own interfaces. Plain DJL code needs none of
 * it.
 */
public final class IsomerDjl {
  /** The name under which DJL knows the engine. */
  public static final String ENGINE_NAME = "Isomer";

  private IsomerDjl() {}

  /**
   * An engine on a backend that the caller has started, and closes. It is not registered with DJL:
   * make managers and models from it directly.
   */
  public static Engine engineOn(Backend backend) {
    return new IsomerEngine(Objects.requireNonNull(backend, "engineOn: the backend is null"));
  }

  /** The backend that holds a manager's arrays, bound to its device. Do not close it. */
  public static Backend backendOf(NDManager manager) {
    return IsomerManager.of(manager).backend();
  }

  /**
   * An array's present value, without a copy. It joins the caller's scope, and outlives the array.
   * Later writes to the array do not change it.
   */
  public static Tensor toTensor(NDArray array) {
    return Bridge.toTensor(array);
  }

  /**
   * An array with a tensor's value. There is no copy if the tensor is on the manager's {@link
   * #backendOf backend} and device. Each is closed by its own owner, and writes to the array do not
   * change the tensor. An open collector follows gradients through both conversions.
   */
  public static NDArray toArray(NDManager manager, Tensor tensor) {
    return Bridge.toArray(manager, tensor);
  }

  /**
   * A block with the same parameters, whose inference runs as one compiled program. It is traced
   * for each set of input shapes, and again when a parameter changes. Training runs the given
   * block.
   */
  public static Block compile(Block block) {
    return new CompiledBlock(Objects.requireNonNull(block, "compile: the block is null"));
  }
}
