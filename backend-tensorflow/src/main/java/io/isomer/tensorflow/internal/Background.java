package io.isomer.tensorflow.internal;

import java.util.concurrent.CompletableFuture;

/**
 * Work in TensorFlow on another thread. The JVM waits for it, since exiting under it could crash.
 */
final class Background {
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();

  Background(String name, Runnable work) {
    Thread hook = new Thread(this::await, name + "-exit");
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } finally {
                done.complete(true);
                unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(hook));
              }
            },
            name);
    thread.setDaemon(true);
    if (!unlessExiting(() -> Runtime.getRuntime().addShutdownHook(hook))) {
      done.complete(false);
      return;
    }
    try {
      thread.start();
    } catch (OutOfMemoryError noThread) {
      done.complete(false);
    }
  }

  /** An interrupt stays set, and does not end the wait. */
  void await() {
    done.join();
  }

  private static boolean unlessExiting(Runnable change) {
    try {
      change.run();
      return true;
    } catch (IllegalStateException exiting) {
      return false;
    }
  }
}
