"""AlienCode: a small language whose manual is wrong."""
