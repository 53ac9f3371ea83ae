"""The loops of torchvision and torchaudio. Their floats are all float32 or all float64."""
