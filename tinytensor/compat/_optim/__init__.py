"""`torch.optim`. Programs build these on the way to a prediction, and load their state. None can take a step."""
