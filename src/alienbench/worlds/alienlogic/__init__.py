"""AlienLogic: natural deduction whose checker has hidden side conditions."""
