"""The registry: each operator, with the function that declares it."""

OPERATORS = {
    "fully_connected": "FullyConnected",
    "conv_hwc2chw": "ConvHwc2Chw",
    "depthwise_conv": "DepthwiseConv",
    "max_pool": "MaxPool",
    "conv": "Conv",
    "deconv": "Deconv",
    "avg_pool": "AvgPool",
    "add": "Add",
    "mul": "Mul",
    "softmax": "Softmax",
    "unary": "Unary",
    "reduce": "Reduce",
    "transpose": "Transpose",
    "concat": "Concat",
    "matmul": "Matmul",
    "norm": "Norm",
    "rope": "Rope",
    "attention": "Attention",
    "convert": "Convert",
}
