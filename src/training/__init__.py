"""The one training loop, with the hardware and the augmentation that it runs on."""
