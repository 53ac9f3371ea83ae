"""What torchvision and torchaudio register under `torch.ops`, with the parameters of their schemas."""
