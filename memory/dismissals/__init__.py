"""What a curator has looked at and wants left as it is."""
