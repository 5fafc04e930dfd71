package io.isomer.cli;

import io.isomer.BackendInfo;
import io.isomer.Backends;
import io.isomer.spi.Engine;
import io.isomer.spi.EngineProvider;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/** Backends that only a jar on the command line makes known. */
public final class TestBackends {
  private TestBackends() {}

  /** The reference, except that it subtracts the wrong way round and cannot multiply. */
  public static final class Faulty implements EngineProvider {
    @Override
    public String name() {
      return "faulty";
    }

    @Override
    public Engine<?> open() {
      return new FaultyEngine<>(
          name(),
          Backends.providers().stream()
              .filter(provider -> provider.name().equals("reference"))
              .findFirst()
              .orElseThrow()
              .open());
    }
  }

  /** The faulty one, under the name of a built-in backend. */
  public static final class Unfinished implements EngineProvider {
    @Override
    public String name() {
      return "unfinished";
    }

    @Override
    public Engine<?> open() {
      return new FaultyEngine<>("tensorflow", new Faulty().open());
    }
  }

  /** Its natives are missing. */
  public static final class Absent implements EngineProvider {
    @Override
    public String name() {
      return "absent";
    }

    @Override
    public Engine<?> open() {
      throw new UnsatisfiedLinkError("no libabsent");
    }
  }

  private record FaultyEngine<S>(String name, Engine<S> base) implements Engine<S> {
    @Override
    public BackendInfo info() {
      return BackendInfo.of(name, "1", List.of("cpu:0", "toy:0"));
    }

    @Override
    public S upload(TensorType type, String device, Source source) {
      return base.upload(type, "cpu:0", source);
    }

    @Override
    public void download(S storage, TensorType type, long offset, long length, Sink sink) {
      base.download(storage, type, offset, length, sink);
    }

    @Override
    public boolean supports(Operation operation, String device) {
      return operation.code() != OpCode.MULTIPLY && base.supports(operation, "cpu:0");
    }

    @Override
    public S execute(Operation operation, List<S> inputs, String device) {
      boolean swap =
          operation.code() == OpCode.SUBTRACT && operation.input(0).equals(operation.input(1));
      return base.execute(
          operation, swap ? List.of(inputs.get(1), inputs.get(0)) : inputs, "cpu:0");
    }

    @Override
    public void release(S storage) {
      base.release(storage);
    }
  }
}
