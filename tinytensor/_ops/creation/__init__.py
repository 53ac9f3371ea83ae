"""New tensors: from sizes, data, other tensors and other libraries' memory."""
