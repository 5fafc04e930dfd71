package io.isomer.internal.ops;

import io.isomer.Backend;
import io.isomer.BackendInfo;
import io.isomer.Memory;
import io.isomer.Scope;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Frame;
import io.isomer.spi.Engine;
import java.util.function.Function;

/** A backend as seen from one device: the rules of every family over one engine. */
public final class DeviceBinding
    implements Backend,
        CoreRules,
        CreationRules,
        ArithmeticRules,
        MathRules,
        ComparisonRules,
        BitwiseRules,
        ReductionRules,
        OrderRules,
        LayoutRules,
        IndexingRules,
        LayerRules {
  private final EngineHost host;
  private final String device;
  private final boolean ownsHost;

  private DeviceBinding(EngineHost host, String device, boolean ownsHost) {
    this.host = host;
    this.device = device;
    this.ownsHost = ownsHost;
  }

  public static Backend open(Engine<?> engine) {
    EngineHost host =
        new EngineHost(
            Checks.required(engine, "engine"),
            (shared, device) -> new DeviceBinding(shared, device, false));
    return new DeviceBinding(host, host.info().devices().get(0), true);
  }

  @Override
  public <T> T inFrame(String name, Function<Frame, T> body) {
    return Frame.within(host, device, name, body);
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
