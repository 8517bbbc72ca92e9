"""What every kind of world shares: the interface, seeding, answer extraction and errors."""
