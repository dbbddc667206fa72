"""The soak test: random play in random clutter, watched for faults of the controller."""
