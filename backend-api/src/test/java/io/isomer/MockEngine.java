package io.isomer;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.isomer.spi.Engine;
import io.isomer.spi.TensorType;
import java.nio.ByteBuffer;
import java.util.List;
import org.mockito.stubbing.Answer;

/** A Mockito engine that takes everything, and gives each result a storage of its own. */
final class MockEngine {
  private MockEngine() {}

  @SuppressWarnings("unchecked")
  static Engine<Object> create(List<Object> made) {
    Engine<Object> engine = mock(Engine.class);
    Answer<Object> fresh =
        call -> {
          Object storage = new Object();
          made.add(storage);
          return storage;
        };
    when(engine.info()).thenReturn(BackendInfo.of("mock", "1", List.of("cpu:0", "cpu:1")));
    when(engine.supports(any(), any())).thenReturn(true);
    when(engine.upload(any(), any(), any()))
        .then(
            call -> {
              call.<Engine.Source>getArgument(2)
                  .fill(0, ByteBuffer.allocate((int) call.<TensorType>getArgument(0).byteSize()));
              return fresh.answer(call);
            });
    when(engine.uploadStrings(any(), any(), any())).then(fresh);
    when(engine.execute(any(), any(), any())).then(fresh);
    return engine;
  }
}
