package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.rules.Activations;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Activations as layers. */
final class ActivationLayers {
  private ActivationLayers() {}

  static void addTo(Table<Kind> table) {
    table.add(
        "Activation",
        "activation",
        Kind.keepsMask(call -> Activations.apply(call, "activation", call.input())));
    table.add(
        "ELU",
        "alpha=1",
        Kind.keepsMask(call -> call.backend().elu(call.input(), call.config().number("alpha"))));
    table.add(
        "LeakyReLU",
        "negative_slope=0.3",
        Kind.keepsMask(
            call ->
                call.backend().leakyRelu(call.input(), call.config().number("negative_slope"))));
    table.add(
        "ReLU",
        "max_value=null negative_slope=0 threshold=0",
        Kind.keepsMask(call -> Activations.relu(call.backend(), call.config(), call.input())));
    table.add("PReLU", "@alpha=zeros shared_axes=null", Kind.keepsMask(ActivationLayers::prelu));
    table.add(
        "Softmax",
        "axis=-1",
        Kind.keepsMask(call -> softmax(call.input(), call.mask(), call.config().integers("axis")))
            .taking("inputs", "mask"));
  }

  private static Tensor prelu(Call call) {
    Backend k = call.backend();
    Tensor x = call.input();
    long[] dims =
        Dims.along(x, Dims.others(x.rank(), Dims.axes(x, call.config().integers("shared_axes"))));
    Tensor alpha = call.weight("alpha", Arrays.copyOfRange(dims, 1, dims.length));
    return k.relu(x).minus(alpha.times(k.relu(x.unaryMinus())));
  }

  /** What is masked gets 0, even in a row that has nothing else. */
  static Tensor softmax(Tensor x, @Nullable Tensor mask, int... axes) {
    Backend k = x.backend();
    if (mask == null) {
      return k.softmax(x, axes);
    }
    Tensor seen = mask.dtype() == DType.BOOL ? mask : k.greater(mask, 0.5);
    return k.where(
        seen, k.softmax(k.where(seen, x, x.dtype() == DType.FLOAT16 ? -3e4 : -1e9), axes), 0);
  }
}
