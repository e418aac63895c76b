"""Search over every bank: our own index of the pages, fused with Hindsight's ranking by meaning."""
