package io.isomer.internal.gradients;

import static io.isomer.internal.types.Checks.refuse;

import io.isomer.BackwardFunction;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Retained;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call of a function that has a gradient of its user's. */
final class CustomEntry extends Entry {
  private static final String CALL = "custom_gradient";

  private final BackwardFunction backward;
  private final List<Retained> arguments;
  private final List<Retained> results;
  private final List<String> devices;

  /**
   * After the marks of the arguments comes that of a cut, if the function captured something
   * watched.
   */
  CustomEntry(
      @Nullable Mark[] marks,
      BackwardFunction backward,
      List<Value> arguments,
      List<Value> results) {
    super(marks);
    this.backward = backward;
    this.arguments = arguments.stream().map(Retained::of).toList();
    this.results = results.stream().map(Retained::of).toList();
    this.devices = Stream.concat(arguments.stream(), results.stream()).map(Value::device).toList();
  }

  @Override
  int results() {
    return results.size();
  }

  @Override
  void backward(BackwardPass pass, @Nullable Cotangent[] cotangents) {
    pass.requireNoCut(inputs[arguments.size()], CALL + ": ");
    Scope scope = pass.host().openScope();
    try (scope) {
      List<Tensor> seeds = new ArrayList<>();
      for (int i = 0; i < results.size(); i++) {
        Cotangent cotangent = cotangents[i];
        TensorType type = results.get(i).type();
        seeds.add(
            pass.inFrame(
                devices.get(arguments.size() + i),
                frame ->
                    frame.publish(
                        cotangent == null
                            ? Constants.zeros(frame, type)
                            : cotangent.total(frame))));
      }
      // The user's code runs outside any frame, which would reword its exceptions.
      List<? extends @Nullable Tensor> gradients =
          backward.apply(published(pass, arguments), published(pass, results), List.copyOf(seeds));
      if (gradients == null || gradients.size() != arguments.size()) {
        throw refuse(
            CALL
                + ": backward must give one gradient for each of the "
                + arguments.size()
                + " inputs, but gave "
                + (gradients == null ? null : gradients.size()));
      }
      for (int i = 0; i < arguments.size(); i++) {
        add(pass, i, gradients.get(i));
      }
    }
  }

  private void add(BackwardPass pass, int input, @Nullable Tensor gradient) {
    TensorType type = arguments.get(input).type();
    if (gradient == null) {
      return;
    }
    pass.host()
        .call(
            devices.get(input),
            CALL,
            frame -> {
              Value value = frame.use(gradient, "a gradient");
              if (!value.type().equals(type)) {
                throw refuse(
                    "backward gave " + value.type() + " for input " + input + ", which is " + type);
              }
              Cotangent target = pass.cotangentOf(inputs[input], type, devices.get(input));
              if (target != null) {
                target.add(value);
              }
              return type;
            });
  }

  private static List<Tensor> published(BackwardPass pass, List<Retained> values) {
    return pass.inFrame(
        pass.host().defaultDevice(),
        frame -> values.stream().map(value -> frame.publish(value.in(frame))).toList());
  }

  @Override
  void free() {
    super.free();
    arguments.forEach(Retained::release);
    results.forEach(Retained::release);
  }
}
