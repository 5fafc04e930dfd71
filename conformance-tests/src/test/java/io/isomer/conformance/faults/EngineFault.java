package io.isomer.conformance.faults;

import io.isomer.conformance.Engines;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.kit.ForwardingEngine;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.Executable;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Backends that break the engine's contract in ways that no single result shows. */
enum EngineFault {
  LEAK("kit/leaks", "kept growing", () -> leaking(Engines.reference())),
  ADDS_IN_PLACE("add", "changed its input", () -> addingInPlace(Engines.reference())),
  SHARED_SCRATCH_BUFFER("kit/threads", "", () -> sharingScratch(Engines.reference())),
  IGNORES_DOWNLOAD_OFFSET(
      "kit/round-trip", "the bytes of", () -> ignoringOffsets(Engines.reference())),
  COMPILER_LOSES_REFUSALS(
      "kit/compile", "nothing was thrown", () -> losingRefusals(Engines.reference())),
  COMPILER_ADDS_FOR_SUBTRACTING("subtract", "compiled", () -> miscompiling(Engines.reference())),
  UPDATES_NOTHING_IN_PLACE("kit/compile", "expected", () -> skippingUpdates(Engines.reference())),
  ONE_CONTEXT_FOR_ALL_ENGINES(
      "kit/lifetimes",
      "context is closed",
      new Supplier<>() {
        private final AtomicBoolean contextOpen = new AtomicBoolean();

        @Override
        public Engine<?> get() {
          return sharingContext(Engines.reference(), contextOpen);
        }
      });

  /** The group of tests that must catch it. */
  final String group;

  /** What the failure must say. */
  final String symptom;

  final Supplier<Engine<?>> engine;

  EngineFault(String group, String symptom, Supplier<Engine<?>> engine) {
    this.group = group;
    this.symptom = symptom;
    this.engine = engine;
  }

  static <S> Engine<S> endingStringsAtNul(Engine<S> inner) {
    return new ForwardingEngine<>(inner) {
      @Override
      public S uploadStrings(TensorType type, String device, String[] values) {
        return super.uploadStrings(
            type,
            device,
            Arrays.stream(values).map(value -> value.split("\0", -1)[0]).toArray(String[]::new));
      }
    };
  }

  /** Gives zeros for an index out of range, as GPU kernels do. */
  static <S> Engine<S> ignoringBadIndices(Engine<S> inner) {
    return new ForwardingEngine<>(inner) {
      @Override
      public S execute(Operation operation, List<S> inputs, String device) {
        try {
          return super.execute(operation, inputs, device);
        } catch (InvalidValueException e) {
          return super.execute(
              new Operation(OpCode.FILL, List.of(), operation.result(), new Attributes.Element(0)),
              List.of(),
              device);
        }
      }
    };
  }

  private static <S> Engine<S> leaking(Engine<S> inner) {
    List<S> neverFreed = new ArrayList<>();
    return new ForwardingEngine<>(inner) {
      @Override
      public void release(S storage) {
        neverFreed.add(storage);
      }
    };
  }

  /** Returns the right sum, but leaves it in the first input too. */
  private static <S> Engine<S> addingInPlace(Engine<S> inner) {
    Map<S, HostTensor> overwritten = new IdentityHashMap<>();
    return new ForwardingEngine<>(inner) {
      @Override
      public S execute(Operation operation, List<S> inputs, String device) {
        S result = super.execute(operation, inputs, device);
        if (operation.code() == OpCode.ADD && operation.input(0).equals(operation.result())) {
          overwritten.put(inputs.get(0), FaultyEngine.read(inner, result, operation.result()));
        }
        return result;
      }

      @Override
      public void download(S storage, TensorType type, long offset, long length, Sink sink) {
        if (overwritten.containsKey(storage)) {
          sink.accept(
              offset,
              ByteBuffer.wrap(
                  HexFormat.of().parseHex(overwritten.get(storage).hex()),
                  (int) offset,
                  (int) length));
        } else {
          super.download(storage, type, offset, length, sink);
        }
      }
    };
  }

  /** Stages every small upload in one buffer. */
  private static <S> Engine<S> sharingScratch(Engine<S> inner) {
    byte[] scratch = new byte[1 << 16];
    return new ForwardingEngine<>(inner) {
      @Override
      public S upload(TensorType type, String device, Source source) {
        if (type.byteSize() > scratch.length) {
          return super.upload(type, device, source);
        }
        source.fill(0, ByteBuffer.wrap(scratch, 0, (int) type.byteSize()));
        Thread.yield();
        return FaultyEngine.write(inner, type, device, scratch);
      }
    };
  }

  private static <S> Engine<S> ignoringOffsets(Engine<S> inner) {
    return new ForwardingEngine<>(inner) {
      @Override
      public void download(S storage, TensorType type, long offset, long length, Sink sink) {
        super.download(storage, type, 0, length, (at, window) -> sink.accept(offset + at, window));
      }
    };
  }

  private static <S> Engine<S> sharingContext(Engine<S> inner, AtomicBoolean contextOpen) {
    contextOpen.set(true);
    return new ForwardingEngine<>(inner) {
      @Override
      public S execute(Operation operation, List<S> inputs, String device) {
        if (!contextOpen.get()) {
          throw new IllegalStateException("the context is closed");
        }
        return super.execute(operation, inputs, device);
      }

      @Override
      public void close() {
        contextOpen.set(false);
      }
    };
  }

  /** Its sums of rows keep one term, so that a repeated index loses gradients. */
  static <S> Engine<S> scatteringMaxima(Engine<S> inner) {
    return new ForwardingEngine<>(inner) {
      @Override
      public S execute(Operation step, List<S> inputs, String device) {
        return super.execute(
            step.code() != OpCode.SCATTER
                ? step
                : new Operation(
                    step.code(),
                    step.inputs(),
                    step.result(),
                    new Attributes.Reduction(OpCode.MAX)),
            inputs,
            device);
      }
    };
  }

  private static <S> Engine<S> losingRefusals(Engine<S> inner) {
    return new ForwardingEngine<>(inner) {
      @Override
      public Executable<S> compile(Program program, List<S> constants, String device) {
        Executable<S> right = super.compile(program, constants, device);
        return right == null
            ? null
            : arguments -> {
              try {
                return right.run(arguments);
              } catch (InvalidValueException e) {
                return program.results().stream()
                    .map(program.types()::get)
                    .map(type -> upload(type, device, (offset, window) -> {}))
                    .toList();
              }
            };
      }
    };
  }

  private static <S> Engine<S> miscompiling(Engine<S> inner) {
    return new ForwardingEngine<>(inner) {
      @Override
      public Executable<S> compile(Program program, List<S> constants, String device) {
        List<Program.Step> steps = new ArrayList<>(program.steps());
        steps.replaceAll(
            step ->
                step.action() instanceof Program.Compute compute
                        && compute.operation().code() == OpCode.SUBTRACT
                    ? new Program.Step(
                        new Program.Compute(
                            new Operation(
                                OpCode.ADD,
                                compute.operation().inputs(),
                                compute.operation().result(),
                                compute.operation().attributes()),
                            false),
                        step.inputs(),
                        step.results())
                    : step);
        return super.compile(
            new Program(program.arguments(), steps, program.results()), constants, device);
      }
    };
  }

  private static <S> Engine<S> skippingUpdates(Engine<S> inner) {
    return new ForwardingEngine<>(inner) {
      @Override
      public boolean updateInPlace(Operation update, List<S> inputs, String device) {
        return true;
      }
    };
  }
}
