package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.ArgumentMatchers.argThat;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mockingDetails;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;

import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.mockito.InOrder;

/** Every storage is released exactly once, and never while something can still use it. */
class ReleaseTest {
  private final List<Object> made = Collections.synchronizedList(new ArrayList<>());
  private final Engine<Object> engine = MockEngine.create(made);
  private final Backend k = Backends.of(engine);

  private void assertAllReleasedOnce() {
    assertThat(made).isNotEmpty().allSatisfy(storage -> verify(engine).release(storage));
    assertThat(k.memory().liveTensors()).isZero();
    assertThat(k.memory().liveBytes()).isZero();
  }

  @Test
  void theLastHandleReleases() {
    Tensor x = k.zeros(4);
    Tensor twin = x.duplicate();
    x.close();
    x.close();
    verify(engine, never()).release(any());
    twin.close();
    k.close();
    assertAllReleasedOnce();
  }

  @Test
  void memoryOutlivesItsViews() {
    Tensor x = k.zeros(4);
    Tensor view = k.view(x, DType.UINT8);
    x.close();
    verify(engine, never()).release(any());
    assertThat(k.memory().liveBytes()).isEqualTo(16);
    view.close();
    InOrder order = inOrder(engine);
    order.verify(engine).release(made.get(1));
    order.verify(engine).release(made.get(0));
    assertAllReleasedOnce();
  }

  @Test
  void aChainOfViewsDoesNotGrow() {
    try (Tensor x = k.zeros(4);
        Tensor first = k.reshape(x, 2, 2);
        Tensor second = k.reshape(first, 4, 1)) {
      first.close();
      verify(engine).release(made.get(1));
      assertThat(second.sharesStorageWith(x)).isTrue();
    }
  }

  @Test
  void aCompositeFreesItsIntermediatesEvenWhenItFails() {
    doReturn(false)
        .when(engine)
        .supports(
            argThat(op -> op.code() == OpCode.LAYER_NORM || op.code() == OpCode.GELU_TANH), any());
    doThrow(new IllegalStateException("broken"))
        .when(engine)
        .execute(argThat(op -> op.code() == OpCode.RSQRT), any(), any());
    // The decomposition reads the variances, to see whether it must scale the rows.
    doAnswer(
            call -> {
              int length = call.<Long>getArgument(3).intValue();
              call.<Engine.Sink>getArgument(4).accept(0, ByteBuffer.allocate(length));
              return null;
            })
        .when(engine)
        .download(any(), any(), anyLong(), anyLong(), any());
    try (Tensor x = k.zeros(2, 4)) {
      k.gelu(x).close();
      assertThatThrownBy(() -> k.layerNormalization(x, null, null)).hasMessage("broken");
    }
    assertAllReleasedOnce();
  }

  @Test
  void anEnginesOwnIllegalArgumentIsNoArgumentError() {
    doThrow(new IllegalArgumentException("bug")).when(engine).execute(any(), any(), any());
    assertThatThrownBy(() -> k.zeros(1))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("backend mock failed on FILL");
  }

  @Test
  void anEngineThatSkipsBytesIsCaught() {
    doAnswer(
            call -> {
              made.add(new Object());
              return made.get(0);
            })
        .when(engine)
        .upload(any(), any(), any());
    assertThatThrownBy(() -> k.array(new int[2]))
        .hasMessage("the engine stopped when bytes 0 to 8 were due");
    try (Tensor x = k.zeros(3)) {
      assertThatThrownBy(x::toBytes).hasMessage("the engine stopped when bytes 0 to 12 were due");
    }
    assertAllReleasedOnce();
  }

  @Test
  void closingTheBackendReleasesEverythingAndThenTheEngine() {
    Tensor x = k.zeros(4);
    k.on("cpu:1").close();
    k.reshape(x, 2, 2);
    k.close();
    k.close();
    x.close();
    InOrder order = inOrder(engine);
    order.verify(engine).release(made.get(1));
    order.verify(engine).release(made.get(0));
    order.verify(engine).close();
    assertAllReleasedOnce();
    assertThatThrownBy(() -> k.zeros(1))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("zeros: the backend mock is closed");
  }

  @Test
  void aCloseDuringACallWaitsForThatCall() {
    Tensor x = k.zeros(4);
    doAnswer(
            call -> {
              CompletableFuture.runAsync(
                      () -> {
                        x.close();
                        k.close();
                      })
                  .join();
              verify(engine, never()).release(any());
              verify(engine, never()).close();
              made.add(new Object());
              return made.get(1);
            })
        .when(engine)
        .execute(any(), any(), any());
    assertThat(k.exp(x).isClosed()).isTrue();
    assertAllReleasedOnce();
    verify(engine).close();
  }

  @Test
  void theCleanerReleasesAForgottenTensor() {
    k.zeros(4);
    System.gc();
    verify(engine, timeout(20_000)).release(made.get(0));
    k.close();
    assertAllReleasedOnce();
  }

  @Test
  void aForgottenBackendClosesItsEngineAfterItsTensors() {
    Engine<Object> forgotten = MockEngine.create(made);
    Backends.of(forgotten).on("cpu:1").zeros(4);
    for (int i = 0;
        i < 200
            && mockingDetails(forgotten).getInvocations().stream()
                .noneMatch(call -> call.getMethod().getName().equals("close"));
        i++) {
      System.gc();
      LockSupport.parkNanos(50_000_000);
    }
    InOrder order = inOrder(forgotten);
    order.verify(forgotten).release(made.get(0));
    order.verify(forgotten).close();
  }

  @Test
  void anOuterScopeClosesAnInnerOneLeftOpen() {
    Tensor kept;
    try (Scope outer = k.scope()) {
      Scope inner = k.scope();
      kept = outer.keep(inner.keep(k.zeros(1)));
      k.zeros(2);
      assertThat(CompletableFuture.runAsync(inner::close))
          .failsWithin(Duration.ofSeconds(20))
          .withThrowableThat()
          .withMessageContaining("belongs to the thread");
    }
    assertThat(k.memory().liveTensors()).isOne();
    kept.close();
    assertAllReleasedOnce();
  }
}
