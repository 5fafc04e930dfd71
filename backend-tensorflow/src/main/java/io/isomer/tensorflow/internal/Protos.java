package io.isomer.tensorflow.internal;

import com.google.protobuf.ByteString;
import io.isomer.DType;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.TypeCodes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.tensorflow.proto.AttrValue;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.NameAttrList;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.TensorProto;
import org.tensorflow.proto.TensorShapeProto;

/** Encodes values as TensorFlow's messages. */
final class Protos {
  private Protos() {}

  static DataType type(DType dtype) {
    return DataType.forNumber(TypeCodes.of(TypeCodes.held(dtype)));
  }

  static TensorShapeProto shape(long... dims) {
    TensorShapeProto.Builder shape = TensorShapeProto.newBuilder();
    for (long dim : dims) {
      shape.addDimBuilder().setSize(dim);
    }
    return shape.build();
  }

  static AttrValue unknownShapes(int count) {
    AttrValue.Builder shapes = AttrValue.newBuilder();
    for (int i = 0; i < count; i++) {
      shapes.getListBuilder().addShapeBuilder().setUnknownRank(true);
    }
    return shapes.build();
  }

  static TensorProto tensor(TensorType type, long... bits) {
    return TensorProto.newBuilder()
        .setDtype(type(type.dtype()))
        .setTensorShape(shape(type.dims()))
        .setTensorContent(ByteString.copyFrom(TypeCodes.bytes(type.dtype(), bits)))
        .build();
  }

  static TensorType typeOf(TensorProto tensor) {
    DType dtype =
        Arrays.stream(DType.values())
            .filter(each -> !each.isFloat8() && type(each) == tensor.getDtype())
            .findFirst()
            .orElseThrow();
    return TensorType.of(
        dtype,
        tensor.getTensorShape().getDimList().stream()
            .mapToLong(TensorShapeProto.Dim::getSize)
            .toArray());
  }

  static TensorProto strings(List<String> values, long... dims) {
    return TensorProto.newBuilder()
        .setDtype(DataType.DT_STRING)
        .setTensorShape(shape(dims))
        .addAllStringVal(values.stream().map(ByteString::copyFromUtf8).toList())
        .build();
  }

  static NameAttrList function(String name) {
    return NameAttrList.newBuilder().setName(name).build();
  }

  static NodeDef.Builder constant(TensorProto value) {
    return node("Const", Map.of("dtype", value.getDtype(), "value", value));
  }

  /** Attributes go in by name, so that equal nodes have equal bytes. */
  static NodeDef.Builder node(String kernel, Map<String, ?> attributes) {
    NodeDef.Builder node = NodeDef.newBuilder().setOp(kernel);
    new TreeMap<>(attributes).forEach((name, value) -> node.putAttr(name, attribute(value)));
    return node;
  }

  static AttrValue attribute(Object value) {
    AttrValue.Builder attribute = AttrValue.newBuilder();
    if (value instanceof DType dtype) {
      attribute.setType(type(dtype));
    } else if (value instanceof DataType type) {
      attribute.setType(type);
    } else if (value instanceof Boolean flag) {
      attribute.setB(flag);
    } else if (value instanceof Float number) {
      attribute.setF(number);
    } else if (value instanceof Number number) {
      attribute.setI(number.longValue());
    } else if (value instanceof String text) {
      attribute.setS(ByteString.copyFromUtf8(text));
    } else if (value instanceof ByteString bytes) {
      attribute.setS(bytes);
    } else if (value instanceof TensorProto tensor) {
      attribute.setTensor(tensor);
    } else if (value instanceof TensorShapeProto shape) {
      attribute.setShape(shape);
    } else if (value instanceof NameAttrList function) {
      attribute.setFunc(function);
    } else if (value instanceof long[] numbers) {
      attribute.getListBuilder().addAllI(LongStream.of(numbers).boxed().toList());
    } else {
      AttrValue.ListValue.Builder list = attribute.getListBuilder();
      ((List<?>) value).forEach(type -> list.addType((DataType) type));
    }
    return attribute.build();
  }
}
