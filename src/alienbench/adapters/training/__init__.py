"""What the adapters of training frameworks share."""
