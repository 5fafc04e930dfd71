package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A wrapper round an engine sees a whole program, well enough to run it again on other data. */
class RecordingTest {
  private record Step<S>(Operation operation, List<Integer> inputs, S value) {}

  /** Numbers every storage, and keeps the step that made it. */
  private static final class Recorder<S> implements Engine<Step<S>> {
    private final Engine<S> inner;
    private final List<Step<S>> program = new ArrayList<>();

    Recorder(Engine<S> inner) {
      this.inner = inner;
    }

    private Step<S> record(Step<S> step) {
      program.add(step);
      return step;
    }

    /** Runs the steps again, with another storage in place of the first. */
    Step<S> replay(int steps, Step<S> input) {
      List<S> values = new ArrayList<>(List.of(input.value()));
      for (Step<S> step : program.subList(1, steps)) {
        values.add(
            inner.execute(
                step.operation(), step.inputs().stream().map(values::get).toList(), "cpu:0"));
      }
      return new Step<>(null, List.of(), values.get(steps - 1));
    }

    @Override
    public BackendInfo info() {
      return inner.info();
    }

    @Override
    public Step<S> upload(TensorType type, String device, Source source) {
      return record(new Step<>(null, List.of(), inner.upload(type, device, source)));
    }

    @Override
    public void download(Step<S> storage, TensorType type, long offset, long length, Sink sink) {
      inner.download(storage.value(), type, offset, length, sink);
    }

    @Override
    public boolean supports(Operation operation, String device) {
      return inner.supports(operation, device);
    }

    @Override
    public Step<S> execute(Operation operation, List<Step<S>> inputs, String device) {
      return record(
          new Step<>(
              operation,
              inputs.stream().map(program::indexOf).toList(),
              inner.execute(operation, inputs.stream().map(Step::value).toList(), device)));
    }

    @Override
    public void release(Step<S> storage) {
      inner.release(storage.value());
    }
  }

  @SuppressWarnings("unchecked")
  private final Recorder<Object> recorder =
      new Recorder<>((Engine<Object>) Backends.providers().get(0).open());

  private final Backend k = Backends.of(recorder);

  @Test
  void callsThatOnlyShareStorageAreSeenToo() {
    Tensor x = k.array(new float[] {1, 2});
    List<Tensor> shared =
        List.of(
            k.view(x, DType.INT32),
            k.view(x),
            k.reshape(x, 2, 1),
            k.cast(x, DType.FLOAT32),
            k.array(x),
            k.expandDims(x, 0),
            k.squeeze(x));
    assertThat(shared).allMatch(x::sharesStorageWith);
    assertThat(recorder.program.stream().skip(1).map(step -> step.operation().code()))
        .containsExactly(
            OpCode.VIEW,
            OpCode.RESHAPE,
            OpCode.RESHAPE,
            OpCode.RESHAPE,
            OpCode.RESHAPE,
            OpCode.RESHAPE,
            OpCode.RESHAPE);
  }

  private Tensor model(Tensor x) {
    return k.view(k.softmax(k.multiply(k.reshape(x, 2, 2), 0.5)), DType.UINT8);
  }

  @Test
  void aRecordedProgramRunsOnOtherData() {
    model(k.array(new float[] {1, 2, 3, 4}));
    int steps = recorder.program.size();
    Tensor other = k.array(new float[] {-7, 0, 9, 2});
    Step<Object> replayed = recorder.replay(steps, recorder.program.get(steps));
    ByteBuffer bytes = ByteBuffer.allocate(16);
    recorder.download(
        replayed, TensorType.of(DType.UINT8, 2, 8), 0, 16, (offset, window) -> bytes.put(window));
    assertThat(bytes.array()).isEqualTo(model(other).toBytes());
  }
}
