package io.isomer.internal.calls;

import io.isomer.internal.runtime.EngineHost;

/** An engine and one of its devices: what every public method needs in order to run. */
public abstract class Binding {
  final EngineHost host;
  final String device;

  Binding(EngineHost host, String device) {
    this.host = host;
    this.device = device;
  }
}
