"""Measures Hairline against its targets. bench/run is the way in."""
