package io.isomer.tensorflow.internal;

import io.isomer.MemoryLimitException;
import io.isomer.spi.Executable;
import io.isomer.spi.Program;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.KernelException;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A program that starts on a plan which is quick to make, and moves to an optimized one when it has
 * run often enough to repay that. Another thread makes the second plan meanwhile. The move comes at
 * a number of runs that is fixed beforehand, and waits if need be, so a process repeats bit for
 * bit.
 */
final class StagedExecutable implements Executable<NativeTensor> {
  /** Before this run, not even the gain is worked out. */
  private static final int FIRST_LOOK = 8;

  private static final long NEVER = Long.MAX_VALUE;

  private final Xla xla;
  private final Program program;
  private final Planner planner;
  private final List<NativeTensor> constants;
  private final Plan quick;
  private final AtomicLong runs = new AtomicLong();

  /** The run at which {@link #advance} has something to do. */
  private volatile long next = FIRST_LOOK;

  private volatile Plan current;
  private volatile boolean closed;
  private Planner.@Nullable Gain gain;
  private @Nullable Background optimizing;
  private volatile Xla.@Nullable Lease lease;
  private volatile @Nullable Plan optimized;

  StagedExecutable(
      EagerContext context, Device device, Xla xla, Program program, List<NativeTensor> constants) {
    this.xla = xla;
    this.program = program;
    this.planner = new Planner(context, device, program);
    this.constants = constants;
    this.quick = planner.quick(true);
    this.current = quick;
    if (xla.isForced()) {
      skipWarmUp();
    }
  }

  @Override
  public synchronized void skipWarmUp() {
    if (next != NEVER && (xla.isForced() || planner.isWorthIt(planner.gain(xla)))) {
      lease = xla.hasRoom() ? xla.new Lease(program) : null;
      current = planner.optimized(lease);
      optimized = current;
    } else if (next != NEVER) {
      current = planner.quick(false);
      optimized = current;
    }
    next = NEVER;
  }

  @Override
  public List<NativeTensor> run(List<NativeTensor> given) {
    if (next != NEVER && runs.incrementAndGet() >= next) {
      advance();
    }
    List<NativeTensor> arguments = new ArrayList<>(given);
    arguments.addAll(constants);
    Plan plan = current;
    try {
      return plan.run(arguments);
    } catch (KernelException e) {
      if (plan == quick || xla.isForced()) {
        throw e;
      }
      List<NativeTensor> results = quick.run(arguments);
      giveUp(e);
      return results;
    }
  }

  private synchronized void advance() {
    long run = runs.get();
    if (run < next) {
      return;
    }
    if (optimizing != null) {
      optimizing.await();
      current = Objects.requireNonNullElse(optimized, quick);
      next = NEVER;
      return;
    }
    Planner.Gain known = gain != null ? gain : planner.gain(xla);
    gain = known;
    double due = known.compiling() * xla.shareToRepay(program) / known.saved();
    if (!planner.isWorthIt(known) || (double) run < due) {
      // Casting saturates.
      next = planner.isWorthIt(known) ? (long) Math.ceil(due) : NEVER;
      return;
    }
    Xla.Lease own = xla.new Lease(program);
    lease = own;
    optimizing = new Background("isomer-xla", () -> optimize(own));
    next = run + (long) Math.ceil(known.compiling() / known.run());
  }

  private void optimize(Xla.Lease own) {
    try {
      Plan plan = planner.optimized(own);
      optimized = plan;
      Set<Program> compiled = new HashSet<>();
      for (Plan.Part part : plan.parts()) {
        if (!closed && compiled.add(part.segment().program())) {
          part.call().precompile(input -> constant(part.segment().inputs().get(input)));
        }
      }
    } catch (KernelException | MemoryLimitException e) {
      // A run of the plan meets the same failure, if it lasts, and reports it.
      System.getLogger("io.isomer").log(System.Logger.Level.DEBUG, "XLA did not compile ahead", e);
    }
  }

  private @Nullable NativeTensor constant(int value) {
    int index = value - (program.arguments().size() - constants.size());
    return index >= 0 && index < constants.size() ? constants.get(index) : null;
  }

  private synchronized void giveUp(KernelException cause) {
    if (current != quick) {
      System.getLogger("io.isomer")
          .log(System.Logger.Level.WARNING, "running a compiled function without XLA", cause);
      current = quick;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (optimizing != null) {
      optimizing.await();
    }
    quick.close();
    Plan made = optimized;
    if (made != null) {
      made.close();
    }
    Xla.Lease held = lease;
    if (held != null) {
      held.close();
    }
  }
}
