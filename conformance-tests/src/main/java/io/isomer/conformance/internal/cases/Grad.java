package io.isomer.conformance.internal.cases;

import java.util.List;

/**
 * Makes a case ask for gradients in place of its call's result.
 *
 * @param wrt the inputs: names of lets or, failing that, of the call's arguments
 * @param cotangent an argument that gives a tensor, or a list with null for each result to leave
 *     out
 */
public record Grad(List<String> wrt, Object cotangent) {}
