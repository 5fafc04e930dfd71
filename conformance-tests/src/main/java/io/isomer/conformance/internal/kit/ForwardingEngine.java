package io.isomer.conformance.internal.kit;

import io.isomer.BackendInfo;
import io.isomer.spi.Engine;
import io.isomer.spi.Executable;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An engine that passes everything to another, for wrappers to extend. */
public class ForwardingEngine<S> implements Engine<S> {
  private final Engine<S> inner;

  public ForwardingEngine(Engine<S> inner) {
    this.inner = inner;
  }

  @Override
  public BackendInfo info() {
    return inner.info();
  }

  @Override
  public S upload(TensorType type, String device, Source source) {
    return inner.upload(type, device, source);
  }

  @Override
  public void download(S storage, TensorType type, long offset, long length, Sink sink) {
    inner.download(storage, type, offset, length, sink);
  }

  @Override
  public boolean supports(Operation operation, String device) {
    return inner.supports(operation, device);
  }

  @Override
  public S execute(Operation operation, List<S> inputs, String device) {
    return inner.execute(operation, inputs, device);
  }

  @Override
  public @Nullable List<S> executeAll(Operation operation, List<S> inputs, String device) {
    return inner.executeAll(operation, inputs, device);
  }

  @Override
  public @Nullable Executable<S> compile(Program program, List<S> constants, String device) {
    return inner.compile(program, constants, device);
  }

  @Override
  public boolean updateInPlace(Operation update, List<S> inputs, String device) {
    return inner.updateInPlace(update, inputs, device);
  }

  @Override
  public void release(S storage) {
    inner.release(storage);
  }

  @Override
  public S uploadStrings(TensorType type, String device, String[] values) {
    return inner.uploadStrings(type, device, values);
  }

  @Override
  public String[] downloadStrings(S storage, TensorType type) {
    return inner.downloadStrings(storage, type);
  }

  @Override
  public void close() {
    inner.close();
  }
}
