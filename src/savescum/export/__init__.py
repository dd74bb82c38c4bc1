"""Turn runs into recordings and datasets, by replaying them in plain nle. See docs/datasets.md."""
