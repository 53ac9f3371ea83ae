"""What concerns the process, and not a tensor's elements: settings, devices and the switches of autograd."""
