"""From text to tokens: the adapter contract and the steps that all languages share."""
