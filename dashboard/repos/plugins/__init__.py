"""What Hindsight's coding-agent plugins keep on disk, read by their own rules. Nothing here writes."""
