"""export_resnet.py FILE: exports torchvision's ResNet-50, with random weights, for benchmarks/run onnx."""
import sys

import torch
import torchvision

torch.manual_seed(0)
model = torchvision.models.resnet50()
# Statistics from one batch keep the activations in range, and make the biases differ, as trained ones do.
for layer in model.modules():
    if isinstance(layer, torch.nn.BatchNorm2d):
        layer.momentum = 1.0
with torch.no_grad():
    model(torch.randn(2, 3, 224, 224))
    torch.onnx.export(model.eval(), (torch.randn(1, 3, 224, 224),), sys.argv[1], input_names=["images"],
                      dynamic_axes={"images": {0: "batch"}}, opset_version=13, dynamo=False)
