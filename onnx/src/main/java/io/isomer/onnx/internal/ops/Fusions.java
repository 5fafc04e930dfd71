package io.isomer.onnx.internal.ops;

import io.isomer.AttentionOptions;
import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Edge;
import io.isomer.onnx.internal.graph.Graph;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Node;
import io.isomer.onnx.internal.graph.Operator;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what exporters make of normalization, gelu, attention and quantized products, and puts one
 * node in place of its last. The others go once nothing reads them.
 */
public final class Fusions {
  /** A fused node's inputs are the edges with these names, of which it may lack some. */
  private record Rule(
      Motif pattern,
      Operator operator,
      Function<Match, @Nullable Map<String, Object>> attributes) {}

  private record Match(Map<String, Edge> names, Map<Edge, Node> producers) {
    Edge edge(String name) {
      return Objects.requireNonNull(names.get(name));
    }

    Node node(String name) {
      return Objects.requireNonNull(producers.get(edge(name)));
    }

    double scalar(String name, double absent) {
      return names.containsKey(name) ? Motif.scalar(edge(name)) : absent;
    }

    /** Attention takes its softmax in float32 anyway, so casts around that do not matter. */
    boolean isFloatOrAbsent(String cast) {
      return !names.containsKey(cast)
          || is(cast, "to", 1)
          || is(cast, "to", 10)
          || is(cast, "to", 16);
    }

    boolean is(String name, String attribute, long value) {
      return Arrays.equals(node(name).fixedInts(attribute), new long[] {value});
    }
  }

  private static final Table FUSED = new Table();
  private static final List<Rule> RULES = new ArrayList<>();

  static {
    FUSED.add(
        "Normalization",
        "x gamma? beta?",
        c ->
            Normalizations.normalized(
                c.in(0),
                Dims.ints(c.ints("axes")),
                c.number("epsilon"),
                c.inOrNull("gamma"),
                c.inOrNull("beta"),
                c.flag("centers")));
    String root = "Sqrt(Add(variance=ReduceMean(Pow(%1$s,2)|Mul(%1$s,%1$s)),epsilon))";
    String layer =
        "Div(d=Sub(x,mean=ReduceMean(x)),"
            + root.formatted("d")
            + ")|Div(Sub(x,mean),"
            + root.formatted("Sub(x,mean=ReduceMean(x))")
            + ")";
    String rms = "Div(x,%1$s)|Mul(x,Div(1,%1$s)|Reciprocal(%1$s))".formatted(root.formatted("x"));
    rule(
        "Add(Mul(%1$s,gamma),beta)|Mul(%1$s|%2$s,gamma)|%1$s|%2$s".formatted(layer, rms),
        "Normalization",
        Fusions::normalization);

    FUSED.addElementwise("Gelu", "x", c -> c.k.gelu(c.in(0), c.flag("approximate")));
    String cube = "Mul(Pow(x,3)|Mul(x,Mul(x,x)),0.044715)";
    String gate =
        "Add(Erf(Div(x,1.41421356)|Mul(x,0.70710678))|tanh=Tanh(Mul(Add(x,"
            + cube
            + "),0.79788456)),1)";
    rule(
        "Mul(Mul(x,%1$s),0.5)|Mul(Mul(x,0.5),%1$s)|Mul(x,Mul(%1$s,0.5))".formatted(gate),
        "Gelu",
        match -> Map.of("approximate", new long[] {match.names.containsKey("tanh") ? 1 : 0}));

    FUSED.addLaidOut("Attention", "q k v bias? hides?", Fusions::attention);
    String scores = "Div(MatMul(q,k),divisor)|Mul(MatMul(q,k),factor)|MatMul(q,k)";
    String biased = "Add(%1$s,bias)|Where(hides,low,%1$s)|%1$s".formatted(scores);
    String softmax = "shares=Softmax(widened=Cast(%1$s)|%1$s)".formatted(biased);
    String shares = "%1$s|narrowed=Cast(%1$s|between=Cast(%1$s))".formatted(softmax);
    rule(
        "MatMul(%1$s|Where(guard=IsNaN(shares),0,%2$s),v)".formatted(shares, softmax),
        "Attention",
        Fusions::scaling);

    FUSED.add(
        "DynamicProduct",
        "x w zero?",
        c ->
            QuantizedProducts.product(
                c, Quantization.Dynamic.of(c.in(0)).centered(), c.value(1), c.optional("zero")));
    String quantized = "a=DynamicQuantizeLinear(x),w,offset=DynamicQuantizeLinear(x)";
    rule(
        "cast=Cast(MatMulInteger(%1$s,zero)|MatMulInteger(%1$s))".formatted(quantized),
        "DynamicProduct",
        match ->
            match.is("cast", "to", 1)
                    && match.node("a").outputs.indexOf(match.edge("a")) == 0
                    && match.node("offset").outputs.indexOf(match.edge("offset")) == 2
                ? Map.of()
                : null);
  }

  private Fusions() {}

  private static void rule(
      String pattern, String operator, Function<Match, @Nullable Map<String, Object>> attributes) {
    RULES.add(
        new Rule(Motif.of(pattern), Objects.requireNonNull(FUSED.find(operator, 0)), attributes));
  }

  public static Graph apply(Graph graph) {
    Map<Edge, Node> producers = Graph.producers(graph.nodes);
    return graph.with(graph.nodes.stream().map(node -> fused(node, producers)).toList());
  }

  private static Node fused(Node node, Map<Edge, Node> producers) {
    List<Node> found = new ArrayList<>();
    Match match = new Match(new HashMap<>(), producers);
    for (Rule rule : RULES) {
      if (found.isEmpty() && node.outputs.size() == 1) {
        rule.pattern.matches(
            node.outputs.get(0),
            producers,
            match.names,
            () -> {
              Map<String, Object> attributes = rule.attributes.apply(match);
              List<@Nullable Edge> inputs = new ArrayList<>();
              rule.operator.inputNames.forEach(name -> inputs.add(match.names.get(name)));
              return attributes != null
                  && found.add(
                      new Node(
                          node.name, rule.operator, node.opset, attributes, inputs, node.outputs));
            });
      }
    }
    return found.isEmpty() ? node.withSubgraphs(Fusions::apply) : found.get(0);
  }

  private static @Nullable Map<String, Object> normalization(Match match) {
    long[] axes = match.node("variance").fixedInts("axes");
    boolean centers = match.names.containsKey("mean");
    double epsilon = match.scalar("epsilon", 0);
    if (axes == null
        || axes.length == 0
        || !(epsilon >= 0)
        || !match.is("variance", "keepdims", 1)
        || (centers
            && !(match.is("mean", "keepdims", 1)
                && Arrays.equals(axes, match.node("mean").fixedInts("axes"))))) {
      return null;
    }
    return Map.of(
        "axes", axes, "epsilon", new double[] {epsilon}, "centers", new long[] {centers ? 1 : 0});
  }

  private static @Nullable Map<String, Object> scaling(Match match) {
    double scale = match.scalar("factor", 1) / match.scalar("divisor", 1);
    double low = match.scalar("low", Double.NEGATIVE_INFINITY);
    Node softmax = match.node("shares");
    // Only a number that swamps every score may be added where the graph puts it in a score's
    // place.
    return Double.isFinite(scale)
            && low < -1e30
            && Stream.of("widened", "narrowed", "between").allMatch(match::isFloatOrAbsent)
            && (match.is("shares", "axis", -1) || match.is("shares", "axis", 3))
        ? Map.of(
            "scale",
            new double[] {scale},
            "low",
            new double[] {low},
            "axis",
            Objects.requireNonNull(softmax.fixedInts("axis")),
            "guard",
            new long[] {match.names.containsKey("guard") ? 1 : 0})
        : null;
  }

  /** The key comes transposed. Shapes that are not plain multi-head attention take the long way. */
  private static Value attention(Call c) {
    Backend k = c.k;
    long[] q = c.value("q").dims();
    long[] keys = c.value("k").dims();
    long[] v = c.value("v").dims();
    Tensor bias =
        c.has("hides")
            ? Attentions.hiding(k.logicalNot(c.in("hides")), c.number("low"), c.value(0).dtype())
            : c.inOrNull("bias");
    boolean plain =
        q.length == 4
            && keys.length == 4
            && v.length == 4
            && Arrays.equals(q, 0, 2, keys, 0, 2)
            && Arrays.equals(q, 0, 2, v, 0, 2)
            && c.value("k").size() > 0
            && c.value("q").dtype() == c.value("v").dtype()
            && (bias == null || broadcasts(Dims.of(bias), new long[] {q[0], q[1], q[2], keys[3]}));
    if (!plain) {
      Tensor scores = Dims.plus(c.in("q").matmul(c.in("k")).times(c.number("scale")), bias);
      Tensor shares =
          c.opset() < 13
              ? Activations.flattened(
                  scores, Layout.plain(scores.rank()).axis(c.integer("axis")), k::softmax)
              : k.softmax(scores, (int) c.integer("axis"));
      return Value.of(
          (c.flag("guard") ? k.where(k.isnan(shares), 0, shares) : shares)
              .cast(c.value("v").dtype())
              .matmul(c.in("v")));
    }
    Tensor y =
        k.dotProductAttention(
            c.value("q").tensor(k, Attentions.HEADS),
            c.value("k").tensor(k, Layout.of(0, 3, 1, 2)),
            c.value("v").tensor(k, Attentions.HEADS),
            AttentionOptions.defaults().withScale(c.number("scale")).withBias(bias));
    if (bias != null && c.flag("guard")) {
      y =
          k.where(
              Value.of(k.all(k.isneginf(Dims.extended(bias, 1)), -1, true))
                  .tensor(k, Attentions.HEADS),
              0,
              y);
    }
    return Attentions.HEADS.wrap(y);
  }

  private static boolean broadcasts(long[] dims, long[] to) {
    return dims.length <= to.length
        && IntStream.range(0, dims.length)
            .allMatch(i -> dims[i] == 1 || dims[i] == to[to.length - dims.length + i]);
  }
}
