package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.Body.Output;
import io.isomer.tensorflow.internal.capi.TypeCodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.FunctionDef;
import org.tensorflow.proto.NameAttrList;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.TensorProto;

/** Writes kernels into a function, and into the functions that it calls. */
final class GraphBuilder extends KernelBuilder {
  /** What a failed check says. */
  static final String INVALID_VALUE = "an index is out of range, or an integer power is negative";

  /** Below this many elements, a branch costs more than the kernels that it saves. */
  private static final long MIN_FOR_A_SHORTCUT = 1 << 13;

  /** A name that was used before would run the code that XLA made for the old function. */
  private static final AtomicLong NAMES = new AtomicLong();

  private final List<Output> outputs = new ArrayList<>();
  private final List<FunctionDef> functions = new ArrayList<>();
  private final Map<List<Object>, List<Node>> shared = new HashMap<>();
  private Body body = new Body(false);
  private int loopDepth;
  private boolean loopUsesHost;

  GraphBuilder(Device device) {
    super(device);
  }

  static String newName() {
    return "isomer_" + NAMES.incrementAndGet();
  }

  /** The functions that XLA does not compile, each after those that it calls. */
  List<FunctionDef> functions() {
    return functions;
  }

  /** A loop runs all of its body on one device, so it would fail on a kernel that a GPU lacks. */
  boolean loopUsesHost() {
    return loopUsesHost;
  }

  private <T> T inLoop(Supplier<T> writing) {
    loopDepth++;
    T written = writing.get();
    loopDepth--;
    return written;
  }

  /** Writes a function that uses nothing but its arguments. */
  NameAttrList function(
      List<DataType> parameters, List<DType> dtypes, UnaryOperator<List<Node>> content) {
    Body inner = new Body(false);
    List<Node> arguments = nodes(parameters.stream().map(inner::parameter).toList(), dtypes);
    inner.returns(outputs(write(inner, () -> content.apply(arguments))));
    return define(inner);
  }

  NameAttrList function(List<Node> like, UnaryOperator<List<Node>> content) {
    return function(types(like), dtypes(like), content);
  }

  /** Has XLA compile some kernels, as a function that {@code naming} makes known. */
  List<Node> fuse(Supplier<List<Node>> content, Function<Body, NameAttrList> naming) {
    Body inner = new Body(true);
    List<Node> results = write(inner, content);
    inner.returns(outputs(results));
    // On the function itself, the attribute would be ignored.
    NodeDef.Builder call =
        Protos.node(
            "PartitionedCall",
            Map.of(
                "f",
                naming.apply(inner),
                "_XlaMustCompile",
                true,
                "Tin",
                Body.types(inner.captured()),
                "Tout",
                types(results)));
    List<Node> made = nodes(body.add(call, inner.captured(), types(results)), dtypes(results));
    int own = made.size() - Math.min(1, inner.checks.size());
    body.checks.addAll(made.subList(own, made.size()));
    return made.subList(0, own);
  }

  /**
   * A function for XLA that is called by itself. After its parameters it takes the floats that it
   * {@linkplain Body#captured captured}. If it has checks, its last result says whether all hold.
   */
  Body fusedFunction(List<DType> dtypes, UnaryOperator<List<Node>> content) {
    Body inner = new Body(true);
    List<Node> arguments =
        nodes(dtypes.stream().map(dtype -> inner.parameter(Protos.type(dtype))).toList(), dtypes);
    inner.returns(outputs(write(inner, () -> content.apply(arguments))));
    return inner;
  }

  private List<Node> write(Body inner, Supplier<List<Node>> content) {
    Body outer = body;
    body = inner;
    List<Node> results = new ArrayList<>(content.get());
    // XLA ignores an assertion, so its checks become a result.
    if (inner.fused) {
      inner.checks.stream().reduce(Node::and).ifPresent(results::add);
    } else {
      assertChecks();
    }

    body = outer;
    return results;
  }

  private NameAttrList define(Body finished) {
    String name = newName();
    functions.add(finished.finish(name));
    return Protos.function(name);
  }

  /** Runs the branch that an int32 scalar names. */
  List<Node> branch(Node index, List<Supplier<List<Node>>> branches) {
    List<Node> made = List.of();
    for (int i = 0; i < branches.size(); i++) {
      made = when(index.test("Equal", int32(i)), branches.get(i), made);
    }
    return made;
  }

  /**
   * A loop of one iteration or none. If and Case would wait for another thread of TensorFlow's
   * pool, and so hang once branches nest, or callers number, as many as it has threads.
   *
   * @param otherwise the results unless the flag holds; none if they do not matter then
   */
  private List<Node> when(Node flag, Supplier<List<Node>> content, List<Node> otherwise) {
    Body iteration = new Body(false);
    List<Node> results = inLoop(() -> write(iteration, content));
    if (iteration.isEmpty() && otherwise.isEmpty()) {
      return results;
    }
    iteration.returnsAsTurn(
        outputs(Stream.concat(Stream.of(bits(DType.BOOL, 0)), results.stream()).toList()));
    List<Output> state = new ArrayList<>(iteration.captured());
    int flagAt = state.size();
    state.add(outputs.get(flag.number()));
    state.addAll(
        outputs(
            otherwise.isEmpty()
                ? results.stream()
                    .map(result -> constant(TensorType.of(result.dtype(), 0)))
                    .toList()
                : otherwise));
    Body condition = new Body(false);
    condition.returns(
        List.of(Body.types(state).stream().map(condition::parameter).toList().get(flagAt)));
    return nodes(
        loop(state, define(condition), define(iteration)).subList(flagAt + 1, state.size()),
        dtypes(results));
  }

  /** Replaces some values by what a body makes of them, for as long as a condition holds. */
  List<Node> loop(
      List<Node> first, Function<List<Node>, Node> condition, UnaryOperator<List<Node>> iteration) {
    return nodes(
        loop(
            outputs(first),
            inLoop(() -> function(first, state -> List.of(condition.apply(state)))),
            inLoop(() -> function(first, iteration))),
        dtypes(first));
  }

  private List<Output> loop(List<Output> first, NameAttrList condition, NameAttrList iteration) {
    // On invalid values, it might never end.
    assertChecks();
    List<DataType> types = Body.types(first);
    NodeDef.Builder node =
        Protos.node("While", Map.of("T", types, "cond", condition, "body", iteration));
    // A loader would otherwise infer the first values' shapes, but a branch starts from empty ones.
    node.putAttr("output_shapes", Protos.unknownShapes(types.size()));
    List<Output> last = body.add(node, first, types);
    body.root();
    return last;
  }

  /** One of TensorFlow's lists of tensors, in which a loop sets an item without a copy. */
  Node newList(DType dtype, Node itemShape, Node length) {
    return add(
        Protos.node("TensorListReserve", Map.of("element_dtype", dtype, "shape_type", DType.INT32)),
        DataType.DT_VARIANT,
        dtype,
        itemShape,
        length);
  }

  Node setItem(Node list, Node index, Node item) {
    return add(
        Protos.node("TensorListSetItem", Map.of("element_dtype", list.dtype())),
        DataType.DT_VARIANT,
        list.dtype(),
        list,
        index,
        item);
  }

  Node stack(Node list, Node rowShape) {
    return add(
        Protos.node("TensorListStack", Map.of("element_dtype", list.dtype())),
        Protos.type(list.dtype()),
        list.dtype(),
        list,
        rowShape);
  }

  @Override
  List<Node> emit(Launch launch, List<DType> results, boolean onHost) {
    loopUsesHost |= onHost && loopDepth > 0;
    Map<String, Object> attributes = new HashMap<>(launch.types());
    launch.attributes.forEach(
        attribute -> attributes.put(attribute.getKey(), attribute.getValue()));
    if (launch.listed() > 0) {
      attributes.put("N", launch.listed());
    }
    NodeDef.Builder node =
        Protos.node(launch.kernel, attributes).setDevice(onHost ? device.hostName() : "");
    List<Output> inputs = outputs(List.of(launch.inputs));
    Supplier<List<Node>> added =
        () -> nodes(body.add(node, inputs, results.stream().map(Protos::type).toList()), results);
    return launch.shared
        ? shared.computeIfAbsent(List.of(body, node.build(), inputs), unused -> added.get())
        : added.get();
  }

  private Node add(NodeDef.Builder node, DataType type, DType dtype, Node... inputs) {
    return node(body.add(node, outputs(List.of(inputs)), List.of(type)).get(0), dtype, null);
  }

  @Override
  Node constant(TensorType type, long... bits) {
    return node(
        Output.constant(Protos.tensor(type, bits)),
        type.dtype(),
        type.rank() == 0 ? bits[0] : null);
  }

  @Override
  Node placed(TensorType type, long... bits) {
    return constant(type, bits);
  }

  /** TensorFlow moves a function's tensors itself. */
  @Override
  Node transfer(Node x) {
    return x;
  }

  /** Only bools get here: {@link ProgramGraph#takes} declines casts of float8. */
  @Override
  Node reinterpret(Node x, DType target) {
    return x.convert(target);
  }

  @Override
  List<Node> chooseAll(Node flag, Supplier<List<Node>> whenTrue, Supplier<List<Node>> whenFalse) {
    if (body.fused) {
      Iterator<Node> others = whenFalse.get().iterator();
      return whenTrue.get().stream().map(own -> flag.select(own, others.next())).toList();
    }
    List<Node> ifTrue = when(flag, whenTrue, List.of());
    return when(flag.apply("LogicalNot"), whenFalse, ifTrue);
  }

  @Override
  void require(Node valid) {
    body.checks.add(valid);
  }

  /** All at once, since a GPU is waited for at each assertion. */
  private void assertChecks() {
    if (body.checks.isEmpty()) {
      return;
    }
    Node valid = body.checks.stream().reduce(Node::and).orElseThrow();
    body.checks.clear();
    assertThat(valid, INVALID_VALUE);
  }

  void assertThat(Node valid, String otherwise) {
    TensorProto text = Protos.strings(List.of(otherwise));
    // A GPU has no Const for strings, and the body of a loop cannot use the host's.
    Output message =
        device.gpu()
            ? body.add(
                    Protos.constant(text).setOp("HostConst"), List.of(), List.of(text.getDtype()))
                .get(0)
            : Output.constant(text);
    body.add(
        Protos.node("Assert", Map.of("T", List.of(DataType.DT_STRING))),
        List.of(outputs.get(valid.number()), message),
        List.of());
    body.root();
  }

  @Override
  <T> T attempt(Supplier<T> direct, Supplier<T> careful) {
    return careful.get();
  }

  @Override
  boolean isFused() {
    return body.fused;
  }

  @Override
  boolean takesShortcuts() {
    return super.takesShortcuts() && elements() >= MIN_FOR_A_SHORTCUT;
  }

  private Node node(Output output, DType dtype, @Nullable Long literal) {
    outputs.add(output);
    return new Node(this, TypeCodes.held(dtype), outputs.size() - 1, literal);
  }

  private List<Node> nodes(List<Output> made, List<DType> dtypes) {
    return IntStream.range(0, made.size())
        .mapToObj(i -> node(made.get(i), dtypes.get(i), null))
        .toList();
  }

  private List<Output> outputs(List<Node> nodes) {
    return nodes.stream().map(node -> outputs.get(node.number())).toList();
  }

  private List<DataType> types(List<Node> nodes) {
    return Body.types(outputs(nodes));
  }

  private static List<DType> dtypes(List<Node> nodes) {
    return nodes.stream().map(Node::dtype).toList();
  }
}
