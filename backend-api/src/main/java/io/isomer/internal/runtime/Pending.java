package io.isomer.internal.runtime;

import io.isomer.spi.Operation;
import java.util.List;

/**
 * An op that has not run yet.
 *
 * @param operation what it does
 * @param inputs what it reads
 * @param needed whether another op reads its result, so that it will run in any case
 */
public record Pending(Operation operation, List<Value> inputs, boolean needed) {}
