"""Training for the networks that MILES ships. It needs PyTorch, which MILES itself does not."""
