package io.isomer;

import org.junit.jupiter.api.AfterEach;

/** Gives each test a backend of its own. */
abstract class OnReference {
  final Backend k = Backends.load("reference");

  @AfterEach
  void closeBackend() {
    k.close();
  }
}
