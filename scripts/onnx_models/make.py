#!/usr/bin/env python3
"""Makes the files that the onnx module's tests read, and checks the files that those tests save.

    make.py            writes onnx/src/test/resources/io/isomer/onnx
    make.py --check    runs onnx/target/saved in ONNX Runtime, after mvn -pl onnx -am test

A case is NAME.onnx, and NAME.npz with its inputs and the outputs that ONNX Runtime gave. A case of one operator
also has NAME.fixed.onnx, in which the other inputs are initializers and the first comes out of a Transpose.
"""
import io
import os
import sys
import zipfile
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import graphs
import operators

MODULE = Path(__file__).resolve().parents[2] / "onnx"
onnxruntime.set_default_logger_severity(4)


def run(model, inputs):
    """ONNX's own evaluator stands in where ONNX Runtime has no kernel."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    except Exception as e:
        if not any(words in str(e) for words in ("NOT_IMPLEMENTED", "ValidateOpsetForDomain")):
            raise
        session = ReferenceEvaluator(model)
    outputs = {}
    for info, value in zip(model.graph.output, session.run(None, inputs)):
        outputs |= {f"{info.name}:{i}": item for i, item in enumerate(value)} if isinstance(value, list) else {info.name: value}
    return outputs


def of_one_node(case, fixed):
    names = [f"x{i}" if value is not None else "" for i, value in enumerate(case.inputs)]
    inputs = {name: np.asarray(value) for name, value in zip(names, case.inputs) if name}
    outputs = [f"y{i}" if i not in case.skipped else "" for i in range(case.outputs)]
    domain, _, op = case.op.rpartition(".")
    nodes = [helper.make_node(op, names, outputs, domain=domain, **case.attributes)]
    weights = [numpy_helper.from_array(inputs.pop(name), name) for name in names[1:] if name and fixed]
    if fixed and inputs["x0"].ndim > 1:
        order = [*range(1, inputs["x0"].ndim), 0] if inputs["x0"].ndim < 3 else [0, *range(2, inputs["x0"].ndim), 1]
        inputs = {"moved": inputs["x0"].transpose(order)}
        nodes.insert(0, helper.make_node("Transpose", ["moved"], ["x0"], perm=np.argsort(order).tolist()))
    declared = [helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape) for name, x in inputs.items()]
    graph = helper.make_graph(nodes, op, declared, [onnx.ValueInfoProto(name=name) for name in outputs if name], weights)
    opsets = [helper.make_opsetid("", case.opset), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, ir_version=10, opset_imports=opsets), inputs


def packed(arrays):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, x in arrays.items():
            x = np.asarray(x)
            with archive.open(zipfile.ZipInfo(name + ".npy"), "w") as entry:
                np.save(entry, x.astype(str) if x.dtype == object else x)
    return out.getvalue()


def files_of(cases):
    counts = {}
    for case in cases:
        stem = f"{case.op.rpartition('.')[2]}-{case.opset}"
        counts[stem] = counts.get(stem, 0) + 1
        name = f"{stem}-{counts[stem]}"
        model, inputs = of_one_node(case, False)
        try:
            outputs = run(model, inputs)
        except Exception as e:
            print(name, "has no answer:", e, file=sys.stderr)
            continue
        fixed, moved = of_one_node(case, True)
        yield name + ".onnx", model.SerializeToString()
        yield name + ".fixed.onnx", fixed.SerializeToString()
        yield name + ".npz", packed(inputs | moved | outputs)


def make():
    folder = MODULE / "src/test/resources/io/isomer/onnx"
    files = dict(files_of(operators.CASES))
    assert len(files) == 3 * len(operators.CASES)
    for name, (model, *sets) in graphs.GOOD.items():
        files[name + ".onnx"] = model.SerializeToString()
        for i, inputs in enumerate(sets):
            files[f"{name}.{i}.npz"] = packed(inputs | run(model, inputs))
    files |= {"unanswered-" + name + ".onnx": model.SerializeToString() for name, model in graphs.UNANSWERED.items()}
    with zipfile.ZipFile(folder / "cases.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    # The tests of the other modules read these.
    for name in ("dense", "dynamic"):
        (folder / f"{name}.onnx").write_bytes(files[name + ".onnx"])
    inputs = graphs.GOOD["dense"][1]
    onnx.save_tensor(numpy_helper.from_array(inputs["x"]), folder / "input_0.pb")
    onnx.save_tensor(numpy_helper.from_array(run(graphs.GOOD["dense"][0], inputs)["y"]), folder / "output_0.pb")


def check():
    saved = sorted((MODULE / "target/saved").glob("*.onnx"))
    assert saved, "run the module's tests first"
    for file in saved:
        arrays = np.load(file.with_suffix(".npz"))
        session = onnxruntime.InferenceSession(file)
        for info, y in zip(session.get_outputs(), session.run(None, {x.name: arrays[x.name] for x in session.get_inputs()})):
            np.testing.assert_allclose(y, arrays[info.name], 1e-4, 1e-5, err_msg=file.name)
    print(len(saved), "saved models give the same answers in ONNX Runtime")


if __name__ == "__main__":
    check() if sys.argv[1:] == ["--check"] else make()
