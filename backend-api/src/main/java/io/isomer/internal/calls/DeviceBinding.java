package io.isomer.internal.calls;

import io.isomer.Backend;
import io.isomer.BackendInfo;
import io.isomer.Memory;
import io.isomer.Scope;
import io.isomer.internal.host.TensorImpl;
import io.isomer.internal.prims.Definitions;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Handle;
import io.isomer.internal.runtime.Node;
import io.isomer.internal.runtime.Storage;
import io.isomer.internal.types.Checks;
import io.isomer.spi.Engine;
import io.isomer.spi.TensorType;

/** A backend as seen from one device. */
public final class DeviceBinding extends Binding implements Backend {
  private static final EngineHost.Facade FACADE =
      new EngineHost.Facade() {
        @Override
        public Backend bind(EngineHost host, String device) {
          return new DeviceBinding(host, device, false);
        }

        @Override
        public Handle newTensor(EngineHost host, Storage storage, TensorType type, Node node) {
          return new TensorImpl(host, storage, type, node);
        }
      };

  private final boolean ownsHost;

  private DeviceBinding(EngineHost host, String device, boolean ownsHost) {
    super(host, device);
    this.ownsHost = ownsHost;
  }

  public static Backend open(Engine<?> engine) {
    EngineHost host = new EngineHost(Checks.required(engine, "engine"), new Definitions(), FACADE);
    return new DeviceBinding(host, host.info().devices().get(0), true);
  }

  @Override
  public BackendInfo info() {
    return host.info();
  }

  @Override
  public String device() {
    return device;
  }

  @Override
  public Backend on(String other) {
    host.requireOpen("on");
    for (String known : devices()) {
      if (known.equalsIgnoreCase(other)) {
        return host.bind(known);
      }
    }
    throw new IllegalArgumentException(
        "on: the backend " + name() + " has no device \"" + other + "\"; it has " + devices());
  }

  @Override
  public Scope scope() {
    return host.openScope();
  }

  @Override
  public Memory memory() {
    return host.memory();
  }

  @Override
  public void close() {
    if (ownsHost) {
      host.close();
    }
  }

  @Override
  public String toString() {
    return "Backend(" + name() + ", " + device + ")";
  }
}
