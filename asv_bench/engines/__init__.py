"""Published models on tinytensor, frozen or quantized, beside the engines that people export them to."""
