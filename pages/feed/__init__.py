"""What a bank learned lately: its new facts and page changes."""
