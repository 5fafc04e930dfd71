package io.isomer.internal.compile;

import io.isomer.spi.Operation;
import java.util.function.BiPredicate;

/**
 * What a program is lowered for.
 *
 * @param supports the ops that the engine takes on each device
 * @param folds the large constants that are known
 */
record Target(BiPredicate<Operation, String> supports, Folds folds) {}
