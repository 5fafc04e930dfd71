package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The layers that merge a list of inputs. */
final class Merges {
  private Merges() {}

  static void addTo(Table<Kind> table) {
    table.add("Add", "", elementwise((call, xs) -> sum(xs)));
    table.add("Average", "", elementwise((call, xs) -> sum(xs).div(xs.size())));
    table.add(
        "Subtract",
        "",
        elementwise((call, xs) -> xs.get(0).minus(xs.get(call.inputs(2, 2).size() - 1))));
    table.add("Multiply", "", elementwise(Merges::multiply));
    table.add("Maximum", "", elementwise((call, xs) -> extreme(call, xs, call.backend()::maximum)));
    table.add("Minimum", "", elementwise((call, xs) -> extreme(call, xs, call.backend()::minimum)));
    table.add("Concatenate", "axis=-1", Kind.dropsMask(Merges::concatenate));
    table.add("Dot", "axes normalize=false", Kind.dropsMask(Merges::dot));
  }

  /** An input of lower rank gets axes after the batch. The result has a mask if all inputs do. */
  private static Kind elementwise(BiFunction<Call, List<Tensor>, Tensor> merge) {
    return Kind.dropsMask(
        call -> {
          Backend k = call.backend();
          List<Tensor> xs = new ArrayList<>(call.inputs());
          int rank = xs.stream().mapToInt(Tensor::rank).max().orElseThrow();
          for (int i = 0; i < rank; i++) {
            xs.replaceAll(x -> x.rank() < rank && x.rank() > 0 ? k.expandDims(x, 1) : x);
          }
          return call.withMask(
              merge.apply(call, xs),
              call.config().flag(Catalog.KERAS_2) ? everyMask(call) : anyMask(call, call.inputs()));
        });
  }

  /** In Keras 2 a step counts if it does in all inputs that have a mask. */
  private static @Nullable Tensor everyMask(Call call) {
    return call.inputs().stream()
        .map(call::maskOf)
        .filter(Objects::nonNull)
        .reduce(call.backend()::logicalAnd)
        .orElse(null);
  }

  /** Only Keras 3 leaves masked values out of a merge. */
  private static @Nullable Tensor maskOf(Call call, Tensor x) {
    return call.config().flag(Catalog.KERAS_2) ? null : call.maskOf(x);
  }

  private static @Nullable Tensor anyMask(Call call, List<Tensor> xs) {
    List<Tensor> masks = xs.stream().map(x -> maskOf(call, x)).filter(Objects::nonNull).toList();
    return masks.size() < xs.size()
        ? null
        : masks.stream().reduce(call.backend()::logicalOr).orElseThrow();
  }

  private static Tensor sum(List<Tensor> xs) {
    return xs.stream().reduce(Tensor::plus).orElseThrow();
  }

  private static Tensor unlessMasked(@Nullable Tensor mask, Tensor x, Tensor otherwise) {
    return mask == null ? x : x.backend().where(x.backend().expandDims(mask, -1), x, otherwise);
  }

  private static Tensor multiply(Call call, List<Tensor> xs) {
    Backend k = call.backend();
    Tensor y =
        xs.stream()
            .map(x -> unlessMasked(maskOf(call, x), x, k.ones(Shape.scalar(), x.dtype())))
            .reduce(Tensor::times)
            .orElseThrow();
    return unlessMasked(anyMask(call, xs), y, k.zeros(Shape.scalar(), y.dtype()));
  }

  private static Tensor extreme(Call call, List<Tensor> xs, BinaryOperator<Tensor> pick) {
    Tensor y = xs.get(0);
    for (int i = 1; i < xs.size(); i++) {
      Tensor x = unlessMasked(maskOf(call, xs.get(i)), xs.get(i), y);
      y = pick.apply(unlessMasked(anyMask(call, xs.subList(0, i)), y, x), x);
    }
    return y;
  }

  private static Tensor concatenate(Call call) {
    Backend k = call.backend();
    int axis = call.config().integer("axis");
    Tensor y = k.concatenate(call.inputs(), axis);
    if (call.inputs().stream().allMatch(x -> call.maskOf(x) == null)) {
      return y;
    }
    List<Tensor> masks = new ArrayList<>();
    for (Tensor x : call.inputs()) {
      Tensor mask = call.maskOf(x);
      masks.add(
          mask == null
              ? k.onesLike(x, DType.BOOL)
              : k.broadcastTo(Dims.extended(mask, x.rank()), x.shape()));
    }
    Tensor joined = k.concatenate(masks, axis);
    return call.withMask(
        y, call.config().flag(Catalog.KERAS_2) ? k.all(joined, -1) : k.any(joined, -1));
  }

  private static Tensor dot(Call call) {
    Backend k = call.backend();
    int[] axes = call.config().integers("axes", 2);
    List<Tensor> xs = new ArrayList<>();
    for (Tensor input : call.inputs(2, 2)) {
      Tensor x = k.moveaxis(input, axes[xs.size()], -1);
      xs.add(call.config().flag("normalize") ? k.normalize(x) : x);
    }
    UnaryOperator<Tensor> rows =
        x -> x.reshape(Dims.dim(x, 0), Dims.product(Dims.between(x, 1, -1)), Dims.dim(x, -1));
    Tensor y = rows.apply(xs.get(0)).matmul(k.swapaxes(rows.apply(xs.get(1)), 1, 2));
    return Dims.extended(
        y.reshape(Dims.join(Dims.between(xs.get(0), 0, -1), Dims.between(xs.get(1), 1, -1))), 2);
  }
}
