package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.Initializer;
import io.isomer.keras.Layer;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Literals;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.rules.Activations;
import io.isomer.keras.internal.rules.Initializers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Dense layers, embeddings, and the layers that hold others. */
final class CoreLayers {
  static final String AFFINE =
      " activation=linear use_bias=true @kernel=glorot_uniform @bias=zeros";

  private static final Pattern EQUATION =
      Pattern.compile(
          "(\\.\\.\\.)?([a-zA-Z]+)(\\.\\.\\.)?,([a-zA-Z]+)->(?:\\.\\.\\.)?([a-zA-Z]+)(?:\\.\\.\\.)?");

  private CoreLayers() {}

  static void addTo(Table<Kind> table) {
    table.add(
        "InputLayer",
        "batch_shape !sparse=false !ragged=false !optional=false",
        Kind.keepsMask(Call::input));
    table.add("Identity", "", Kind.keepsMask(CoreLayers::identity));
    table.add("Dense", "units" + AFFINE, Kind.keepsMask(CoreLayers::dense));
    table.add(
        "EinsumDense",
        "equation output_shape activation=linear bias_axes=null @kernel=glorot_uniform @bias=zeros"
            + " !gptq_unpacked_column_size=null",
        Kind.dropsMask(CoreLayers::einsumDense));
    table.add(
        "Embedding",
        "input_dim output_dim @embeddings=uniform mask_zero=false ~input_length",
        Kind.dropsMask(CoreLayers::embedding).uncast());
    table.add("Masking", "mask_value=0", Kind.dropsMask(CoreLayers::masking));
    table.add("ActivityRegularization", "l1=0 l2=0", Kind.keepsMask(CoreLayers::activity));
    table.add(
        "TimeDistributed",
        "layer",
        Kind.keepsMask(CoreLayers::timeDistributed).taking("inputs", "mask"));
    table.add(
        "keras",
        "Sequential",
        "layers ~build_input_shape",
        Kind.dropsMask(CoreLayers::sequential).taking("inputs", "mask").uncast());
    table.add(
        "keras.src.applications.convnext",
        "LayerScale",
        "init_values projection_dim",
        Kind.dropsMask(
            call ->
                call.input()
                    .times(
                        call.weight(
                            "gamma",
                            Initializers.of(
                                Config.of("Constant")
                                    .with("value", call.config().get("init_values"))),
                            call.config().positive("projection_dim")))));
    table.add(
        "keras.src.applications.inception_resnet_v2",
        "CustomScaleLayer",
        "scale",
        Kind.dropsMask(
            call ->
                call.inputs(2, 2)
                    .get(0)
                    .plus(call.inputs().get(1).times(call.config().number("scale")))));
  }

  private static Tensor identity(Call call) {
    call.alsoReturn(call.inputs().subList(1, call.inputs().size()));
    return call.inputs().get(0);
  }

  private static Tensor dense(Call call) {
    Tensor x = call.input(2, Integer.MAX_VALUE);
    return finish(
        call,
        x.matmul(call.weight("kernel", Dims.dim(x, -1), call.config().positive("units"))),
        -1);
  }

  /** Adds the bias along an axis, and applies the activation. */
  static Tensor finish(Call call, Tensor y, int axis) {
    Tensor biased = y;
    if (call.config().flag("use_bias")) {
      Tensor bias = call.weight("bias", Dims.dim(y, axis));
      biased = y.plus(axis == -1 ? bias : bias.reshape(Dims.along(y, axis)));
    }
    return Activations.apply(call, "activation", biased);
  }

  private static Tensor einsumDense(Call call) {
    Config c = call.config();
    Matcher parts = EQUATION.matcher(c.text("equation"));
    if (!parts.matches()) {
      throw c.invalid("equation", "like ab,bc->ac, perhaps with ... at one end");
    }
    boolean fromEnd = parts.group(1) != null;
    String in = parts.group(2);
    String own = parts.group(4);
    String out = parts.group(5);
    Tensor x = call.input(in.length(), Integer.MAX_VALUE);
    Map<Integer, Long> sizes = new HashMap<>();
    for (int i = 0; i < in.length(); i++) {
      sizes.put((int) in.charAt(i), Dims.dim(x, fromEnd ? i - in.length() : i));
    }
    List<?> shape = c.list("output_shape");
    for (int i = 1; i <= Math.min(shape.size(), out.length()); i++) {
      if (shape.get(shape.size() - i) instanceof Long size) {
        sizes.put((int) out.charAt(out.length() - i), size);
      }
    }
    IntToLongFunction size =
        letter ->
            Optional.ofNullable(sizes.get(letter))
                .orElseThrow(
                    () ->
                        c.invalid("output_shape", "a shape that gives the axis " + (char) letter));
    int[] outputs =
        IntStream.range(0, own.length()).filter(i -> out.indexOf(own.charAt(i)) >= 0).toArray();
    Initializer initializer =
        Initializers.withFans(
            c.get("kernel_initializer"), Dims.others(own.length(), outputs), outputs);
    Tensor y =
        call.backend()
            .einsum(
                c.text("equation"),
                x,
                call.weight("kernel", initializer, own.chars().mapToLong(size).toArray()));
    if (c.has("bias_axes")) {
      String axes = c.text("bias_axes");
      String elided = ".".repeat(parts.group(3) == null ? 0 : x.rank() - in.length());
      y =
          y.plus(
              call.weight(
                  "bias",
                  (out + elided)
                      .chars()
                      .dropWhile(letter -> axes.indexOf(letter) < 0)
                      .mapToLong(letter -> axes.indexOf(letter) < 0 ? 1 : size.applyAsLong(letter))
                      .toArray()));
    }
    return Activations.apply(call, "activation", y);
  }

  private static Tensor embedding(Call call) {
    Backend k = call.backend();
    Config c = call.config();
    Tensor x = call.input();
    Tensor table =
        call.uncastWeight("embeddings", c.positive("input_dim"), c.positive("output_dim"));
    Tensor y = k.take(table, x.dtype().isInteger() ? x : x.cast(DType.INT32), 0).cast(call.dtype());
    return call.withMask(y, c.flag("mask_zero") ? k.notEqual(x, 0) : null);
  }

  private static Tensor masking(Call call) {
    Backend k = call.backend();
    Tensor x = call.input();
    Tensor mask =
        k.any(k.notEqual(x, Literals.tensor(k, call.config().get("mask_value"), x.dtype())), -1);
    return call.withMask(k.where(k.expandDims(mask, -1), x, 0), mask);
  }

  private static Tensor activity(Call call) {
    Config c = call.config();
    call.addActivityLoss(
        Config.of("L1L2").with("l1", c.get("l1")).with("l2", c.get("l2")), call.input());
    return call.input();
  }

  private static Tensor timeDistributed(Call call) {
    Backend k = call.backend();
    Layer layer = call.sublayer("layer");
    Tensor x = call.input(3, Integer.MAX_VALUE);
    Tensor mask = call.mask();
    boolean keras2 = call.config().flag(Catalog.KERAS_2);
    // Keras 3 takes batch statistics for each step by itself.
    if (call.training()
        && !keras2
        && layer.weights().stream().anyMatch(w -> w.name().equals("moving_mean"))) {
      return stepByStep(call, layer, x, mask);
    }
    UnaryOperator<Tensor> parted =
        y -> y.reshape(Dims.join(Dims.at(x, 0, 1), Dims.between(y, 1, y.rank())));
    Tensor y = call.apply(layer, call.withMask(merged(x), mask == null ? null : merged(mask)));
    Tensor inner = call.maskOf(y);
    if (keras2 && inner != null) {
      return call.withMask(parted.apply(y), parted.apply(inner));
    } else if (keras2 && mask != null) {
      // In Keras 2 a step counts if any part of it does.
      return call.withMask(
          parted.apply(y), k.any(mask.reshape(Dims.join(Dims.at(x, 0, 1), -1)), -1));
    }
    return parted.apply(y);
  }

  private static Tensor stepByStep(Call call, Layer layer, Tensor x, @Nullable Tensor mask) {
    List<Tensor> outputs = new ArrayList<>();
    for (Tensor step : call.backend().unstack(x, 1)) {
      Tensor own = mask == null ? null : mask.get(Span.all(), outputs.size());
      outputs.add(call.apply(layer, call.withMask(step, own)));
    }
    return call.backend().stack(outputs, 1);
  }

  /** With the batch and time as one axis. */
  static Tensor merged(Tensor x) {
    return x.reshape(Dims.join(Dims.product(Dims.at(x, 0, 1)), Dims.between(x, 2, x.rank())));
  }

  private static Tensor sequential(Call call) {
    Tensor x = call.withMask(call.input(), call.mask());
    for (Layer layer : call.sublayers("layers")) {
      x = call.apply(layer, x);
    }
    return x;
  }
}
