package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.internal.prims.Blocks;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.VariableState;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;

/** A user's variable: its state, with the ways to assign it. */
public final class VariableImpl extends VariableState {
  private VariableImpl(Value value) {
    super(value);
  }

  public static Variable of(EngineHost host, Tensor initialValue) {
    if (host.trace() != null) {
      throw new IllegalStateException(
          "variable: a compiled function's Java code runs only when it is traced, so it cannot make a variable: make it outside, and capture it");
    }
    return host.call(
        host.defaultDevice(),
        "variable",
        context -> new VariableImpl(context.use(initialValue, "the initial value")));
  }

  @Override
  public void assign(Tensor value) {
    update(
        "assign",
        value,
        (old, given) -> {
          if (!given.type().equals(type())) {
            throw misfit(given);
          }
          return given;
        });
  }

  @Override
  public void assignAdd(Tensor delta) {
    update("assign_add", delta, (old, given) -> old.plus(fitting(given)));
  }

  @Override
  public void assignSub(Tensor delta) {
    update("assign_sub", delta, (old, given) -> old.minus(fitting(given)));
  }

  @Override
  public void assignSlice(Tensor startIndices, Tensor updates) {
    update(
        "assign_slice",
        updates,
        (old, block) -> {
          if (block.dtype() != type().dtype()) {
            throw misfit(block);
          }
          Value corner =
              Slicing.corner(
                  type(), old.context().use(startIndices, "start_indices"), block.dims());
          return overwritten(old, corner, block);
        });
  }

  @Override
  public void assignItem(Tensor value, Object... key) {
    update(
        "assign_item",
        value,
        (old, given) -> Subscripts.assignItem(old, given, key, VariableImpl::overwritten));
  }

  private static Value overwritten(Value old, Value corner, Value block) {
    return old.isOwnedByVariableAlone() && old.overwrite(corner, block)
        ? old
        : Blocks.write(old, corner, block);
  }

  private Value fitting(Value delta) {
    if (Checks.notBool(Checks.arithmetic(type().dtype())) != delta.dtype()) {
      throw misfit(delta);
    }
    Shapes.requireBroadcastsTo(delta.type(), type());
    return delta;
  }

  private IllegalArgumentException misfit(Value given) {
    return invalid("the value is " + given.type() + ", but the variable is " + type());
  }

  private TensorType type() {
    return spec().type();
  }
}
