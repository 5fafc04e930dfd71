package io.isomer.conformance.faults;

import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.kit.ForwardingEngine;
import io.isomer.spi.Engine;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.HexFormat;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** An engine that spoils the results of one kind of operation, on the host. */
final class FaultyEngine<S> extends ForwardingEngine<S> {
  private final Predicate<Operation> affected;
  private final Function<Kernel, HostTensor> fault;

  FaultyEngine(Engine<S> inner, Predicate<Operation> affected, Function<Kernel, HostTensor> fault) {
    super(inner);
    this.affected = affected;
    this.fault = fault;
  }

  /** One execution, with its right result. */
  record Kernel(Operation operation, List<HostTensor> inputs, HostTensor right) {
    HostTensor x() {
      return inputs.get(0);
    }

    /** The place in an input that broadcasts to this place of the result. */
    int place(int input, int index) {
      TensorType from = inputs.get(input).type();
      long place = 0;
      long rest = index;
      for (int axis = -1; axis >= -from.rank(); axis--) {
        place +=
            rest
                % right.type().dim(axis)
                % from.dim(axis)
                * from.size(from.rank() + axis + 1, from.rank());
        rest /= right.type().dim(axis);
      }
      return (int) place;
    }

    HostTensor floats(DoubleUnaryOperator kernel) {
      return right.mapParts(i -> kernel.applyAsDouble(x().part(i)));
    }

    HostTensor floats(DoubleBinaryOperator kernel) {
      return right.mapParts(
          i -> kernel.applyAsDouble(x().part(place(0, i)), inputs.get(1).part(place(1, i))));
    }

    HostTensor integers(LongBinaryOperator kernel) {
      return bits(
          i ->
              kernel.applyAsLong(
                  x().integer(place(0, i)).longValue(),
                  inputs.get(1).integer(place(1, i)).longValue()));
    }

    HostTensor bits(IntToLongFunction kernel) {
      return HostTensor.ofParts(right.type(), kernel);
    }
  }

  @Override
  public S execute(Operation operation, List<S> inputs, String device) {
    S right = super.execute(operation, inputs, device);
    if (!affected.test(operation) || inputs.contains(right)) {
      return right;
    }
    List<HostTensor> hosts =
        IntStream.range(0, inputs.size())
            .mapToObj(i -> read(this, inputs.get(i), operation.input(i)))
            .toList();
    HostTensor wrong =
        fault.apply(new Kernel(operation, hosts, read(this, right, operation.result())));
    release(right);
    return write(this, wrong.type(), device, HexFormat.of().parseHex(wrong.hex()));
  }

  static <S> HostTensor read(Engine<S> engine, S storage, TensorType type) {
    byte[] bytes = new byte[(int) type.byteSize()];
    engine.download(
        storage,
        type,
        0,
        bytes.length,
        (offset, window) -> window.get(bytes, (int) offset, window.remaining()));
    return HostTensor.ofBytes(type, bytes);
  }

  static <S> S write(Engine<S> engine, TensorType type, String device, byte[] bytes) {
    return engine.upload(
        type, device, (offset, window) -> window.put(bytes, (int) offset, window.remaining()));
  }
}
