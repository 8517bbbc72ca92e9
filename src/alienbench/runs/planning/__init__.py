"""From a study to a plan, with every refusal made before anything is written or paid for."""
