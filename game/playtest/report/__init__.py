"""The report: its files, its page, and what has changed since another."""
