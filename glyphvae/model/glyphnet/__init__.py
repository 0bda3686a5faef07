"""The paper's adversarial baseline."""
