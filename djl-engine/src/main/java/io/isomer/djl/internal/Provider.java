package io.isomer.djl.internal;

import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.engine.EngineProvider;
import ai.djl.util.Utils;
import io.isomer.BackendUnavailableException;
import io.isomer.Backends;
import io.isomer.djl.IsomerDjl;
import org.jspecify.annotations.Nullable;

/** What DJL's service loader finds. The backend starts when the engine is first asked for. */
public final class Provider implements EngineProvider {
  private static final String OPT_OUT = "OPT_OUT_TRACKING";

  private @Nullable Engine engine;

  /**
   * DJL constructs its providers just before it would ask a cloud metadata address who it is, and
   * report that. The user's own choice stands.
   */
  public Provider() {
    System.getProperties().putIfAbsent(OPT_OUT, Utils.getenv(OPT_OUT, "true"));
  }

  @Override
  public String getEngineName() {
    return IsomerDjl.ENGINE_NAME;
  }

  @Override
  public int getEngineRank() {
    return IsomerEngine.RANK;
  }

  @Override
  public synchronized Engine getEngine() {
    if (engine == null) {
      String name = System.getProperty("isomer.djl.backend");
      try {
        engine = new IsomerEngine(name == null ? Backends.load() : Backends.load(name));
      } catch (BackendUnavailableException | IllegalArgumentException e) {
        throw new EngineException("Isomer cannot start: " + e.getMessage(), e);
      }
    }
    return engine;
  }
}
