"""From segments to symbols."""
