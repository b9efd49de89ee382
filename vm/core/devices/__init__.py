"""One file for each device. Each opens with its datasheet."""
