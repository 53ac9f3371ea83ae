"""The loops of torchvision and torchaudio. The floats of a job are all float32 or all float64."""
