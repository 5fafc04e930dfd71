package io.isomer.djl.internal;

import ai.djl.Device;
import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.engine.StandardCapabilities;
import ai.djl.ndarray.NDManager;
import ai.djl.training.GradientCollector;
import io.isomer.Backend;
import io.isomer.djl.IsomerDjl;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** DJL's view of one backend. */
public final class IsomerEngine extends Engine {
  /** After DJL's own training engines, so that adding this jar changes no program's default. */
  static final int RANK = 4;

  final Autograd autograd = new Autograd();
  final Updaters updaters = new Updaters();

  @SuppressWarnings("ThreadLocalUsage") // Each engine traces by itself, and there are few.
  final ThreadLocal<@Nullable Tracing> tracing = new ThreadLocal<>();

  final IsomerManager root;

  private final Backend backend;
  private final Map<Device, Backend> bindings = new LinkedHashMap<>();
  private SplittableRandom seeds = new SplittableRandom();

  public IsomerEngine(Backend backend) {
    this.backend = backend;
    for (String name : backend.devices()) {
      bindings.put(Types.device(name), backend.on(name));
    }
    root = new Root();
  }

  Backend on(Device device) {
    Backend binding = bindings.get(device);
    if (binding == null) {
      throw new EngineException(
          "the backend " + backend.name() + " has no " + device + ", only " + bindings.keySet());
    }
    return binding;
  }

  /** A source of its own for one random operation. */
  synchronized SplittableRandom nextRandom() {
    if (tracing.get() != null) {
      throw new IllegalStateException(
          "a compiled block cannot draw random numbers, as every call would get the same ones");
    }
    return seeds.split();
  }

  @Override
  public synchronized void setRandomSeed(int seed) {
    super.setRandomSeed(seed);
    seeds = new SplittableRandom(seed);
  }

  @Override
  public @Nullable Engine getAlternativeEngine() {
    return null;
  }

  @Override
  public String getEngineName() {
    return IsomerDjl.ENGINE_NAME;
  }

  @Override
  public int getRank() {
    return RANK;
  }

  @Override
  public String getVersion() {
    String version = IsomerEngine.class.getPackage().getImplementationVersion();
    return (version == null ? "" : version + " ") + "on " + backend.name();
  }

  @Override
  public boolean hasCapability(String capability) {
    return StandardCapabilities.CUDA.equals(capability) && getGpuCount() > 0;
  }

  @Override
  public int getGpuCount() {
    return (int) bindings.keySet().stream().filter(Device::isGpu).count();
  }

  @Override
  public Device defaultDevice() {
    return Types.device(backend.device());
  }

  @Override
  public Device[] getDevices(int maxGpus) {
    return super.getDevices(defaultDevice().isGpu() ? maxGpus : 0);
  }

  @Override
  public Model newModel(String name, @Nullable Device device) {
    return new IsomerModel(name, newBaseManager(device));
  }

  @Override
  public NDManager newBaseManager() {
    return root.newSubManager();
  }

  @Override
  public NDManager newBaseManager(@Nullable Device device) {
    return root.newSubManager(device);
  }

  @Override
  public GradientCollector newGradientCollector() {
    return autograd.open();
  }

  private final class Root extends IsomerManager implements NDManager.SystemNDManager {
    Root() {
      super(null, null);
    }

    @Override
    public IsomerEngine getEngine() {
      return IsomerEngine.this;
    }
  }
}
